#ifndef PHYSICS_LAWS_H
#define PHYSICS_LAWS_H

#include "geometry/crossing.h"
#include "physics/restitution.h"

#endif
