#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
uniform mat4 view_projection;
uniform float radius;  // In pixels, at unit distance.
uniform float brightness;
flat out vec3 light;
flat out float unreached;

void main() {
  gl_Position = view_projection * vec4(position, 1.0);
  gl_Position.y = -gl_Position.y;  // Pictures keep their top row first.
  if (tint.a == 1.0 / 255.0) gl_Position.w = -1.0;  // Dark matter.
  unreached = tint.a == 0.0 ? 1.0 : 0.0;
  float strength = tint.a + 0.3 * unreached;

  // Bright stars are larger. One too small for the pixels is drawn wider and fainter.
  float wanted = radius * (0.42 + 1.35 * sqrt(strength)) / gl_Position.w;
  gl_PointSize = clamp(wanted, 2.0, 128.0);
  float coverage = min(wanted / gl_PointSize, 1.0);
  light = pow(tint.rgb, vec3(2.2)) * strength * brightness * coverage * coverage;
}
