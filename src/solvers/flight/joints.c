// The walls through a joint leave it like spokes, and part the plane into sectors. A ball can hit
// only the two that bound its own sector.
#include "solvers/flight/joints.h"

#include "solvers/flight/contacts.h"

enum { MOST_SPOKES = 32 };

typedef struct spoke {
    vec2 direction, normal;
    const wall *wall;
} spoke;

typedef struct joint {
    workspace *workspace;
    const ball_state *ball;
    vec2 place;
    double tolerance;
    const wall *candidates;
    spoke spokes[MOST_SPOKES];
    int count;
} joint;

// Adds none for a wall that does not pass the joint, one if it ends there, or else two.
static void add_spokes(joint *joint, const wall *wall) {
    const ball_state *ball = joint->ball;
    touch touch = touch_at(joint->workspace, ball, wall, 0, joint->place);
    if (wall_is_corner(wall) || passes_wall(ball->surfaces, wall) ||
        fabs(touch.gap) > (SEGMENT_SKIN + 0.5) * joint->tolerance) {
        return;
    }
    for (int sign = -1; sign <= 1 && joint->count < MOST_SPOKES; sign += 2) {
        vec2 along = times(sign, left_of(touch.normal));
        vec2 beyond = add_times(joint->place, JOINT_STEP * joint->tolerance, along);
        if (excess_at(joint->workspace, ball, wall, beyond) <= 0) {
            joint->spokes[joint->count++] = (spoke){along, touch.normal, wall};
        }
    }
}

static bool visit_wall(void *context, int item) {
    joint *joint = context;
    add_spokes(joint, &joint->candidates[item]);
    return true;
}

static void find_spokes(joint *joint) {
    const world *world = joint->workspace->world;
    for (int i = 0; i < world->body_count; i++) {
        const body *body = &world->bodies[i];
        int unindexed =
            body->watched_count + body->endless_count + (body->index ? 0 : body->finite_count);
        joint->candidates = world->walls + body->first_wall;
        for (int item = 0; item < unindexed; item++) {
            visit_wall(joint, item);
        }
        if (body->index) {
            pose pose = kinematics_pose(joint->workspace->kinematics, i, joint->ball->time, 0);
            box near = box_about(pose_to_body(&pose, joint->place),
                                 JOINT_STEP * joint->tolerance / pose.scale);
            joint->candidates += unindexed;
            index_overlap(body->index, near, visit_wall, joint);
        }
    }
}

// Where the ball has come from, as the wall's body sees it. It may have just bounced here.
static vec2 way_back(workspace *workspace, const ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    vec2 back = sub(pose_velocity_at(&pose, ball->position), ball->velocity);
    if (ball->last_mirror >= 0 && (ball->stalls > 0 || constraint_count(ball) > 0)) {
        const struct wall *last = &workspace->world->walls[ball->last_mirror];
        vec2 normal = touch_at(workspace, ball, last, 0, ball->position).normal;
        back = add_times(back, -2 * lesser(dot(back, normal), 0), normal);
    }
    return back;
}

// From a spoke toward its free side, between CUSP_SINE and a whole turn more.
static double angle_from(spoke from, vec2 direction) {
    double angle = atan2(dot(direction, from.normal), dot(direction, from.direction));
    return angle > CUSP_SINE ? angle : angle + 2 * M_PI;
}

// Turning from a spoke to where the ball came from: the last other one that is passed from behind,
// which bounds the ball's sector in its place. NULL if there is none.
static const spoke *spoke_that_hides(const joint *joint, spoke own, vec2 back) {
    const spoke *last = NULL;
    double latest = 0;
    double limit = fmod(angle_from(own, back) + CUSP_SINE, 2 * M_PI);
    for (const spoke *other = joint->spokes; other < joint->spokes + joint->count; other++) {
        double angle = angle_from(own, other->direction);
        if (angle < limit && angle > latest &&
            cross(other->direction, other->normal) * cross(own.direction, own.normal) > 0) {
            last = other;
            latest = angle;
        }
    }
    return last;
}

// Up from the spoke and on past the joint, as far round as the sector allows.
static vec2 way_into_sector(const joint *joint, spoke side) {
    double width = M_PI;
    for (int i = 0; i < joint->count; i++) {
        width = lesser(width, angle_from(side, joint->spokes[i].direction));
    }
    return times(M_SQRT2, add_times(times(cos(0.75 * width), side.direction), sin(0.75 * width),
                                    side.normal));
}

// A point that slides away from a sharp tip passes behind the tip's other wall.
static const wall *wall_met_at_corner(const joint *joint, ball_state *ball, spoke own) {
    for (const spoke *other = joint->spokes; other < joint->spokes + joint->count; other++) {
        if (is_constrained_by(ball, other->wall) &&
            dot(own.direction, other->normal) < -CUSP_SINE &&
            dot(other->direction, own.normal) < -CUSP_SINE) {
            ball->position = lifted_over_joint(joint->workspace, ball->position, other->direction);
            return NULL;
        }
    }
    return own.wall;
}

const wall *wall_met_at_joint(workspace *workspace, ball_state *ball, const wall *wall) {
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    struct wall now = wall_when(wall, pose.time);
    if (wall->kind == WALL_CURVE && curve_deforms(wall)) {
        curve_find_ends(&now);
    }
    vec2 from = pose_to_world(&pose, now.from);
    vec2 to = pose_to_world(&pose, now.to);
    bool is_at_start = norm(sub(from, ball->position)) < norm(sub(to, ball->position));
    joint joint = {workspace, ball, is_at_start ? from : to,
                   .tolerance = length_tolerance_at(workspace, ball->position)};
    add_spokes(&joint, wall);
    if (joint.count != 1) {
        return wall;
    }
    spoke own = joint.spokes[--joint.count];
    find_spokes(&joint);
    if (joint.count <= 2) {
        return wall_met_at_corner(&joint, ball, own);
    }
    const spoke *side = spoke_that_hides(&joint, own, way_back(workspace, ball, wall));
    if (!side) { // it moves along its wall, out of touch with those of other sectors
        ball->position = lifted_over_joint(workspace, ball->position, own.direction);
        return wall;
    }
    vec2 velocity = sub(ball->velocity, pose_velocity_at(&pose, ball->position));
    if (-dot(velocity, side->normal) > fabs(dot(velocity, side->direction))) {
        return side->wall; // lifted, it would come down on the joint again
    }
    vec2 lifted = lifted_over_joint(workspace, ball->position, way_into_sector(&joint, *side));
    if (kinematics_blocker(workspace->kinematics, ball->time.high, lifted, 0, true) >= 0) {
        return wall; // that side lies against a wall, and has no sector
    }
    ball->position = lifted;
    while (constraint_count(ball) > 0) {
        contacts_drop_constraint(ball->contacts, 0);
    }
    return NULL;
}

bool leaves_tip(workspace *workspace, ball_state *ball, const wall *wall) {
    const struct wall *face =
        ball->last_mirror < 0 ? wall : &workspace->world->walls[ball->last_mirror];
    if (face == wall || face->kind != WALL_EDGE || wall->kind != WALL_EDGE) {
        return false;
    }
    double tolerance = length_tolerance_at(workspace, ball->position);
    pose pose = kinematics_pose(workspace->kinematics, wall->body, ball->time, 0);
    touch own = touch_at(workspace, ball, face, 0, ball->position);
    vec2 normal = touch_at(workspace, ball, wall, 0, ball->position).normal;
    double sine = cross(own.normal, normal);
    double height =
        greater(touch_at(workspace, ball, face, 0, pose_to_world(&pose, wall->from)).gap,
                touch_at(workspace, ball, face, 0, pose_to_world(&pose, wall->to)).gap);
    if (fabs(own.gap) > tolerance || height > tolerance || dot(own.normal, normal) >= 0 ||
        fabs(sine) <= PARALLEL_SINE) {
        return false;
    }
    ball->position =
        lifted_over_joint(workspace, ball->position, times(-1 / sine, left_of(own.normal)));
    return true;
}

const wall *wall_slid_onto(workspace *workspace, const ball_state *ball, vec2 normal) {
    ball_state rim = *ball;
    rim.radius = 0;
    joint joint = {workspace, &rim, add_times(ball->position, -ball->radius, normal),
                   .tolerance = length_tolerance_at(workspace, ball->position)};
    find_spokes(&joint);
    for (const spoke *next = joint.spokes; next < joint.spokes + joint.count; next++) {
        if (!is_constrained_by(ball, next->wall) && dot(next->normal, normal) > 0 &&
            fabs(cross(next->normal, normal)) <= PARALLEL_SINE) {
            return next->wall;
        }
    }
    return NULL;
}
