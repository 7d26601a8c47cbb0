#version 330 core
// DETAIL 0 textures the front and the walls; 1 also the layers; 2 adds fine grain and a wet sheen.
#include "cave/air.glsl"

uniform sampler2D stone;  // from cave/stone.frag
in vec4 place, light;
in vec3 towards, air;
in vec2 slope, strata;
out vec4 pixel;

const float BLUR = 0.25;  // px for each metre from the eye: the layers are a little out of focus

void main() {
#if ROLE == 3
    pixel = vec4(air + dither(), 1.0);
#elif ROLE == 2 && DETAIL == 0
    pixel = vec4(air + dither(), 1.0) * saturate(0.5 + place.z / (BLUR * pixel_angle / square(gl_FragCoord.w)));
#else
    vec4 rock = texture(stone, place.xy);
    vec2 bump = ROLE == 0 ? 2.4 * (rock.xy - 0.5) : 1.9 * (rock.yx - 0.5);  // Behind, the slabs stand on end.
#if DETAIL > 1 && ROLE < 2
    vec4 grain = texture(stone, place.yx * 4.3);
    bump += 0.55 * (grain.yx - 0.5);
    rock.a += 0.1 * (grain.a - 0.5);
#endif
    vec3 normal = normalize(vec3(slope + bump, 1.0));
    float lit = saturate(0.1 + 0.95 * dot(normal, towards));
    float inset = place.z + 0.022 * (rock.b - 0.8) + (ROLE == 0 ? 0.014 : 0.04) * (rock.a - 0.5);
    float width = pixel_angle / gl_FragCoord.w;
    vec3 paint = mix(seam_colour, rock_colour, ROLE == 0 ? saturate(0.65 * rock.a + 0.2 + 0.4 * strata.x) : rock.a) * mix(0.3 - 0.12 * backlit, 1.0, smoothstep(0.05, 0.6, rock.b));

#if ROLE == 0
    // Slab by slab, the rock steps back into the dark.
    float deepest = mix(0.76, 0.36, backlit);
    float shade = deepest + 0.1 * strata.x + (1.0 - deepest) / square(1.0 + square(max(place.z - 0.2 * (rock.a - 0.5), 0.0) / 0.3));
    float mossy = place.w * (0.055 + 0.05 * rock.a + 0.035 * bump.y + 0.035 * (1.0 - rock.b)) - 0.012 - inset;
    paint *= 1.0 - 0.55 * saturate(1.0 + mossy / 0.03) * saturate(4.0 * place.w);
    float moss = saturate(mossy / width);
    paint = mix(paint, moss_colour * (0.3 + 9.0 * min(mossy, 0.07)), moss);
    lit = mix(lit, 0.35 + 0.6 * lit, moss);
    float rim = square(saturate(1.0 - inset / 0.022));
    vec3 seen = air + light.rgb * (paint * (shade * (0.38 - 0.26 * backlit + lit * lit)) + rim * (0.45 * paint + 0.05 * (1.0 - backlit)));
    float ore = smoothstep(0.45, 0.95, strata.y) * smoothstep(0.2, 0.45, place.z);
    seen += crystal_colour * (0.3 * ore * square(saturate(1.0 - 2.6 * rock.b)));
    if (weather.y > 0.0) {
        vec2 wave = 30.0 * place.xy + 0.9 * sin(37.0 * place.yx + vec2(0.9, 0.7) * time);
        seen += gleam_colour * paint * (weather.y * shade * square(square(1.0 - 0.5 * abs(sin(wave.x) + sin(wave.y)))));
    }
    seen += GOLD * (light.a * square(saturate(1.0 - 2.4 * rock.b)) * (1.0 - moss) * (0.25 + 1.6 * shade));
#else
    float moss = ROLE == 1 ? saturate(3.0 * place.w * normal.y - 0.3) : 0.0;
    vec3 seen = air + light.rgb * mix(paint + (0.25 + 0.5 * backlit) * haze_colour, 0.6 * moss_colour, moss) * (lit * lit);
    width *= ROLE == 1 ? 1.3 : BLUR / gl_FragCoord.w;
#endif
#if DETAIL > 1 && ROLE < 2
    float glint = saturate(dot(normal, normalize(towards + vec3(0.0, 0.0, 0.6))));
    seen += light.rgb * (0.05 * pow(glint, 60.0) * rock.b * (1.0 - moss) * saturate(1.0 - 3.0 * place.z));
#endif
    pixel = vec4(exposed(seen) + dither(), 1.0) * saturate(0.5 + inset / width);
#endif
}
