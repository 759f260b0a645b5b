// The time-stepped solver for dense piles.
#ifndef SOLVERS_CONTACT_RELAX_H
#define SOLVERS_CONTACT_RELAX_H

#include "solvers/engine.h"

extern const engine_type relax_engine;

#endif
