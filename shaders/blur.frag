#version 330 core

uniform sampler2D source;
uniform vec2 reach;
in vec2 place;
out vec4 colour;

void main() {
  vec2 across = vec2(reach.x, -reach.y) * 0.5;
  colour = 0.25 * (texture(source, place + reach * 0.5) + texture(source, place - reach * 0.5) +
                   texture(source, place + across) + texture(source, place - across));
}
