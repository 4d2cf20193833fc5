#version 330 core

uniform sampler2D light;
uniform sampler2D glow;
in vec2 place;
out vec4 colour;

void main() {
  const vec3 night = vec3(0.0015, 0.0019, 0.0036);
  vec3 total = texelFetch(light, ivec2(gl_FragCoord.xy), 0).rgb + 0.17 * texture(glow, place).rgb;
  // Half floats can overflow where very many bodies meet.
  total = min(total, 6e4);
  // Compress the brightest channel, which keeps the hue, and let the very brightest pale.
  float peak = max(total.r, max(total.g, total.b));
  vec3 mapped = night + mix(total / (1.0 + peak), total / (1.0 + total), 0.55);
  // The night sky keeps every value near enough clear of the sRGB curve's linear toe.
  vec3 srgb = 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055;
  colour = vec4(srgb, 1.0);
}
