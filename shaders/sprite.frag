#version 330 core

flat in vec3 light;
flat in float unreached;
out vec4 colour;

void main() {
  vec2 from_centre = gl_PointCoord * 2.0 - 1.0;
  float nearness = max(1.0 - dot(from_centre, from_centre), 0.0);
  // Bodies that the grid did not reach are hatched, like pixels that no thread computed.
  float stripe = step(mod(gl_FragCoord.x + gl_FragCoord.y, 16.0), 7.0);
  colour = vec4(light * nearness * nearness * mix(1.0, stripe, unreached), 0.0);
}
