// A glow that is drawn behind the rock and what stands on it.
#include "cave/shapes/glow.glsl"
