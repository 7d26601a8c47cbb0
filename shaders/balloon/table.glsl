// One line for each balloon or scrap. TABLE, in balloon_app/draw/records.py, says what each texel holds.
uniform sampler2D table;

#define from_table(texel) texelFetch(table, ivec2(texel, row), 0)
