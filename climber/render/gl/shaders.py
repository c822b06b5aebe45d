"""The GLSL of the scene.

Light is summed at the vertices, and each part gets only the fragment code that it needs, because
a software driver pays for every instruction at every pixel. Matrices arrive as rows.
"""

from climber.base.terms import Array
from climber.render import lighting
from climber.render.characters.figure import BONES
from climber.render.scenery.daylight import Daylight


def _vector(values: Array | tuple[float, ...]) -> str:
    return f"vec{len(values)}({', '.join(map(str, values))})"


CONSTANTS = (
    f"BONES {len(BONES)}",
    f"GHOST_FACE {_vector(lighting.GHOST_FACE)}",
    f"GHOST_RIM {_vector(lighting.GHOST_RIM)}",
    f"FILL {lighting.FILL}",
    "RIM_WIDTH 0.012",  # m, of the line round a limb's reach
)


def light_rows(light: Daylight) -> tuple[float, ...]:
    """The scene's uniform ``daylight``."""
    colours = light.sun, light.sky, light.bounce, light.haze
    return tuple(value for colour in colours for value in (*colour, light.visibility))


_COMMON = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 uv;
layout(location = 4) in float bone;
uniform vec4 sun[4];  // the rows of the shadow matrix; then the direction, and the offset
uniform vec4 bones[3 * BONES];

vec3 placed(vec4 local) {
#ifdef POSED
    int row = 3 * int(bone);
    return vec3(dot(bones[row], local), dot(bones[row + 1], local), dot(bones[row + 2], local));
#else
    return local.xyz;
#endif
}

vec3 from_sun(vec3 world) {
    vec4 point = vec4(world, 1);
    return vec3(dot(sun[0], point), dot(sun[1], point), dot(sun[2], point));
}
"""

SHADOW_VERTEX = (
    _COMMON
    + """
void main() { gl_Position = vec4(2.0 * from_sun(placed(vec4(position, 1))) - 1.0, 1); }
"""
)

SHADOW_FRAGMENT = "void main() {}"

SCENE_VERTEX = (
    _COMMON
    + """
uniform vec4 view[5];  // the rows of the view matrix; then the eye
uniform vec4 near_sun[4];  // as `sun`
uniform vec4 daylight[4];  // the colours of the sun, the sky, the bounce and the haze; visibility
out vec4 ambient;  // and haziness
out vec3 sunlit, shadow_place, near_place, world;
out vec2 texture_place;

void main() {
    world = placed(vec4(position, 1));
    vec4 point = vec4(world, 1);
    gl_Position = vec4(
        dot(view[0], point), dot(view[1], point), dot(view[2], point), dot(view[3], point));
    bool glowing = normal == vec3(0);
    vec3 facing = glowing ? vec3(0) : normalize(placed(vec4(normal, 0)));
    vec3 to_eye = view[4].xyz - world;
    float clearness = glowing ? 1.0 : exp(-length(to_eye) / daylight[3].a);
    vec3 light = mix(daylight[2].rgb, daylight[1].rgb, 0.5 + 0.5 * facing.z)
        + FILL * max(dot(facing, normalize(to_eye)), 0.0);
    ambient = vec4(colour * clearness * (glowing ? vec3(1) : light), 1.0 - clearness);
    sunlit = colour * clearness * daylight[0].rgb * max(dot(facing, sun[3].xyz), 0.0);
#ifndef SHADOWED
    ambient.rgb += sunlit;
#ifndef TEXTURED
    ambient.rgb += ambient.a * daylight[3].rgb;
#endif
#endif
    shadow_place = from_sun(world + sun[3].w * facing);
    point.xyz += near_sun[3].w * facing;
    near_place = vec3(dot(near_sun[0], point), dot(near_sun[1], point), dot(near_sun[2], point));
    texture_place = uv;
}
"""
)

SCENE_FRAGMENT = """
in vec4 ambient;
in vec3 sunlit, shadow_place, near_place, world;
in vec2 texture_place;
uniform sampler2DShadow shadows;
uniform sampler2D tint;
uniform vec4 daylight[4];
uniform vec4 tiles[2];  // where the whole map and the near one lie in `shadows`: scale, offset
uniform vec4 reach[2];  // the centre and radius; the colour and strength
out vec4 pixel;

void main() {
    vec3 colour = ambient.rgb;
#ifdef SHADOWED
    vec3 place = shadow_place;
#ifdef TILED
    vec2 off_middle = abs(near_place.xy - 0.5);
    place = max(off_middle.x, off_middle.y) < 0.49
        ? vec3(near_place.xy * tiles[1].xy + tiles[1].zw, near_place.z)
        : vec3(min(place.x, 0.9997) * tiles[0].x, place.yz);
#endif
    colour += sunlit * texture(shadows, place);
#endif
#ifdef TEXTURED
    colour *= texture(tint, texture_place).rgb;
#endif
#if defined(SHADOWED) || defined(TEXTURED)
    colour += ambient.a * daylight[3].rgb;
#endif
#ifdef SHOWS_REACH
    float inside = reach[0].w - distance(world, reach[0].xyz);
    float rim = max(1.0 - abs(inside) / RIM_WIDTH, 0.0);
    float wash = inside > 0.0 ? max(0.3 - inside, 0.12) : 0.0;
    colour = mix(colour, reach[1].rgb, reach[1].a * max(rim, wash));
#endif
    pixel = vec4(colour, 1);
}
"""

GLASS_VERTEX = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
uniform vec4 view[5];
out vec4 paint;

void main() {
    vec4 point = vec4(position, 1);
    gl_Position = vec4(
        dot(view[0], point), dot(view[1], point), dot(view[2], point), dot(view[3], point));
    paint = colour;
}
"""

GHOST_VERTEX = (
    _COMMON
    + """
uniform vec4 view[5];
uniform vec4 opacity;
out vec4 paint;

void main() {
    vec4 point = vec4(placed(vec4(position, 1)), 1);
    gl_Position = vec4(
        dot(view[0], point), dot(view[1], point), dot(view[2], point), dot(view[3], point));
    float facing = dot(normalize(placed(vec4(normal, 0))), normalize(view[4].xyz - point.xyz));
    paint = mix(GHOST_RIM, GHOST_FACE, max(facing, 0.0)) * opacity;
}
"""
)

GLASS_FRAGMENT = """
in vec4 paint;
out vec4 pixel;

void main() { pixel = paint; }
"""
