#include "figure/run/readouts.h"

#include "figure/run/charts.h"

#include <stdarg.h>

void add_readout(readouts *list, const char *name, const char *format, ...) {
    readout *added = &list->items[list->count++];
    added->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->value, sizeof added->value, format, arguments);
    va_end(arguments);
}

void add_run_readouts(readouts *list, const carom_scene *scene, const carom_summary *summary) {
    const carom_ledger *ledger = &summary->energy;
    list->items[list->count].opens_group = true;
    add_readout(list, "kinetic energy", "%.4g", ledger->kinetic);
    add_readout(list, "total energy", "%.4g", ledger->end);
    if (world_moves(scene->world)) {
        add_readout(list, "walls' work", "%.4g", ledger->work);
    }
    if (summary->has_jacobi && scene->world->spin != 0) {
        add_readout(list, "E − ωL", "%.4g", summary->jacobi_end);
    }
    if (lesser(scene->ball_restitution, scene->wall_restitution) < 1) {
        add_readout(list, "energy lost", "%.4g", ledger->lost);
    }
    double momentum = scene->balls[0].mass * scene->speed;
    add_readout(list, "momentum x", "%.4g", beyond_rounding(summary->momentum.x, momentum));
    add_readout(list, "momentum y", "%.4g", beyond_rounding(summary->momentum.y, momentum));
    if (summary->in_play > 0) {
        bool is_alone = scene->ball_count == 1;
        add_readout(list, is_alone ? "x" : "mass centre x", "%.4g",
                    beyond_rounding(summary->center_of_mass.x, scene->length));
        add_readout(list, is_alone ? "y" : "mass centre y", "%.4g",
                    beyond_rounding(summary->center_of_mass.y, scene->length));
    }
    if (scene->compartments.count > 0) {
        add_readout(list, "spread of x", "%.4g", beyond_rounding(summary->std_x, scene->length));
    } else if (scene->ball_count > FEW_BALLS && summary->in_play > 0) {
        add_readout(list, "temperature kT", "%.4g", summary->temperature);
        if (!isnan(summary->pressure)) {
            add_readout(list, "mean pressure", "%.4g", summary->pressure);
        }
    }
}
