#version 330 core

uniform sampler2D light;
uniform sampler2D glow;
in vec2 place;
out vec4 colour;

void main() {
  const vec3 night = vec3(0.0004, 0.0006, 0.002);
  vec3 total = texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb + 0.12 * texture(glow, place).rgb;
  // Half floats can overflow where very many bodies meet.
  total = min(total + night, 6e4);
  // Dividing by the brightest channel keeps the hue; by each its own lets the brightest pale.
  vec3 divisor = 0.85 + mix(vec3(max(total.r, max(total.g, total.b))), total, 0.7);
  // sqrt(total / divisor): a gamma of 2 is near enough to sRGB's for a look, and far cheaper.
  colour = vec4(total * inversesqrt(total * divisor), 1.0);
}
