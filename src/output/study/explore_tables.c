// An exploration as CSV.
#include "output/csv.h"
#include "output/study/explore.h"

void write_room_table(FILE *stream, const carom_exploration *found) {
    fputs("seed,rank,reach,inside,lyapunov,kind,drift,x0,y0,vx0,vy0,time,stiffness,scene,failure\n",
          stream);
    csv_writer csv = {.stream = stream};
    for (const carom_bound_state *room = found->rooms; room < found->rooms + found->count; room++) {
        csv_integer(&csv, (int64_t)room->seed);
        csv_integer(&csv, (int64_t)room->rank);
        csv_number(&csv, room->reach);
        csv_number(&csv, room->inside);
        csv_number(&csv, room->lyapunov);
        csv_text(&csv, carom_bound_state_kind(room));
        csv_number(&csv, room->drift);
        csv_vector(&csv, room->position);
        csv_vector(&csv, room->velocity);
        csv_number(&csv, room->time);
        csv_number(&csv, room->stiffness);
        csv_text(&csv, room->scene ? room->scene : "");
        csv_text(&csv, room->failure ? room->failure : "");
        csv_end_row(&csv);
    }
}
