// All of Carom's public API.
#ifndef CAROM_CAROM_H
#define CAROM_CAROM_H

#include <carom/base.h>
#include <carom/compare.h>
#include <carom/ensemble.h>
#include <carom/explore.h>
#include <carom/map.h>
#include <carom/orbits.h>
#include <carom/output.h>
#include <carom/progress.h>
#include <carom/run.h>
#include <carom/scene.h>
#include <carom/simulation.h>
#include <carom/table.h>
#include <carom/variation.h>
#include <carom/view.h>
#include <carom/walls.h>

#endif
