#include "solvers/flight/bends.h"

#include "geometry/curve.h"

#include <stdlib.h>

struct bend {
    wall sides[2];
    curve_piece pieces[2];
};

static double stretch_at(const wall *wall, double radius, double s) {
    return 1 + radius * curvature_of(curve_at(wall, s));
}

// Where a piece is tightest, if that is within it and too tight; else NAN. A piece is short enough
// to hold one such top, and for the parabola through three curvatures to show whether it might.
static double top_of_bend(const wall *wall, double radius) {
    double ends[] = {stretch_at(wall, radius, -1), stretch_at(wall, radius, 1)};
    double middle = stretch_at(wall, radius, 0);
    if (lesser(lesser(ends[0], ends[1]), middle) >
        NEAR_FIT + fabs(ends[0] + ends[1] - 2 * middle)) {
        return NAN;
    }
    double top = curve_tightest(wall);
    return !isnan(top) && stretch_at(wall, radius, top) < 0 ? top : NAN;
}

static void part_at(bend *bend, const wall *whole, double top) {
    for (int i = 0; i < 2; i++) {
        double end = i ? 1 : -1;
        curve_piece *piece = &bend->pieces[i];
        *piece = *whole->piece;
        piece->middle += piece->half * 0.5 * whole->side * (top + end);
        piece->half *= 0.5 * fabs(end - top);
        int cut = whole->side * end < 0;
        piece->overhangs[cut] = piece->overlaps[cut] = 0;
        bend->sides[i] = *whole;
        bend->sides[i].piece = piece;
    }
}

// Returns whether the constraint is on a side. Without memory for those, it stays on the whole
// piece.
static bool take_side(workspace *workspace, const ball_state *ball, constraint *held) {
    const wall *whole = held->whole;
    if (whole->kind != WALL_CURVE || !curve_deforms(whole)) {
        return false;
    }
    pose pose = kinematics_pose(workspace->kinematics, whole->body, ball->time, 0);
    wall now = wall_when(whole, pose.time);
    double top = top_of_bend(&now, ball->radius / pose.scale);
    bend **parted = &ball->contacts->bend;
    if (isnan(top) || !(*parted = *parted ? *parted : malloc(sizeof **parted))) {
        return false;
    }
    part_at(*parted, whole, top);
    if (held->wall == whole) {
        held->wall =
            &(*parted)->sides[curve_foot_of(&now, pose_to_body(&pose, ball->position)).s > top];
    }
    return true;
}

void bends_review(workspace *workspace, ball_state *ball) {
    contacts *contacts = ball->contacts;
    constraint *held = contacts->constraints;
    bool is_parted = false;
    for (int i = 0; ball->radius > 0 && i < contacts->constraint_count; i++) {
        if (i == 1 && held[1].whole == held[0].whole) {
            contacts->constraint_count = is_parted ? 2 : 1;
        } else if (!is_parted && take_side(workspace, ball, &held[i])) {
            is_parted = true;
        } else {
            held[i].wall = held[i].whole;
        }
    }
}

const wall *free_side(const ball_state *ball) {
    const contacts *contacts = ball->contacts;
    if (constraint_count(ball) != 1 ||
        contacts->constraints->wall == contacts->constraints->whole) {
        return NULL;
    }
    return &contacts->bend->sides[contacts->constraints->wall == contacts->bend->sides];
}

bool bends_copy(contacts *copy, const contacts *original) {
    if (!original->bend) {
        return true;
    }
    copy->bend = malloc(sizeof *copy->bend);
    if (!copy->bend) {
        return false;
    }
    *copy->bend = *original->bend;
    for (int i = 0; i < 2; i++) {
        copy->bend->sides[i].piece = &copy->bend->pieces[i];
    }
    for (constraint *held = copy->constraints; held < copy->constraints + copy->constraint_count;
         held++) {
        if (held->wall != held->whole) {
            held->wall = copy->bend->sides + (held->wall - original->bend->sides);
        }
    }
    return true;
}
