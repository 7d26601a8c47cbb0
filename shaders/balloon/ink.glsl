// Looks up ink by the place on the skin. balloon_app/scene/decor/tiles.py describes how it is kept.

uniform sampler2D ink_tiles;
uniform usampler2D ink_index;  // for each cell and each way, the slot of its tile
uniform vec4 ink_grid;         // its corner, and its cells to a unit of home space
uniform ivec3 ink_cells;
uniform float ink_cover;       // 0 where ink only dyes the look, 1 where it hides it
uniform float ink_haze;        // rad, by which highlights are blurred

// Linear colour and opacity. `outward` is this face's normal at rest, and `pixel_size` is in home space.
vec4 ink_at(vec3 outward, float pixel_size) {
    vec3 p = (home - ink_grid.xyz) * ink_grid.w, leaning = abs(outward);
    ivec3 cell = clamp(ivec3(p), ivec3(0), ink_cells - 1);
    p -= vec3(cell);
    float most = largest(leaning);
    vec4 seen = leaning.x == most ? vec4(p.yz, outward.x, 0.0)
              : leaning.y == most ? vec4(p.zx, outward.y, 2.0) : vec4(p.xy, outward.z, 4.0);
    int key = 6 * ((cell.x * ink_cells.y + cell.y) * ink_cells.z + cell.z) + int(seen.w) + int(seen.z < 0.0);
    int slot = int(texelFetch(ink_index, ivec2(key % INDEX_WIDTH, key / INDEX_WIDTH), 0).r);

    const float SIDE = float(TILE);
    float level = clamp(log2(pixel_size * ink_grid.w * SIDE) - 0.25, 0.0, log2(SIDE));
    float inset = 0.5 * exp2(ceil(level));  // so that no other tile is filtered in
    vec2 texel = clamp(0.5 + seen.xy * (SIDE - 1.0), inset, SIDE - inset);
    texel += SIDE * vec2(slot % TILES_ACROSS, slot / TILES_ACROSS);
    vec4 ink = textureLod(ink_tiles, texel / vec2(textureSize(ink_tiles, 0)), level);
    return vec4(from_srgb(min(ink.rgb / max(ink.a, 1e-3), 1.0)), ink.a);
}
