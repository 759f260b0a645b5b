// Results as tables, with the columns of their CSV files. States are in the lab's frame.
#ifndef CAROM_TABLE_H
#define CAROM_TABLE_H

#include <carom/compare.h>
#include <carom/ensemble.h>
#include <carom/explore.h>
#include <carom/orbits.h>

// Gets a table cell by cell. The first row is blank, and only gives the columns' names and types.
// Names are static, and texts are never NULL and last as long as the result and its scene.
typedef struct carom_table_receiver {
    void *context;
    void (*number)(void *context, const char *column, double value);
    void (*integer)(void *context, const char *column, int64_t value);
    void (*text)(void *context, const char *column, const char *value);
    void (*end_row)(void *context);
} carom_table_receiver;

// One row, for tables that are taken as they come. A NULL event or member gives the blank row.
CAROM_API void carom_event_row(const carom_table_receiver *to, const carom_scene *scene,
                               const carom_event *event);
CAROM_API void carom_member_row(const carom_table_receiver *to, const carom_scene *scene,
                                const carom_ensemble_options *options, const carom_member *member);
// `orbit_name` heads the first column.
CAROM_API void carom_section_row(const carom_table_receiver *to, const char *orbit_name,
                                 const carom_section_point *point);

// Whole tables.
CAROM_API void carom_energy_table(const carom_table_receiver *to,
                                  const carom_ensemble_result *result);
CAROM_API void carom_survival_table(const carom_table_receiver *to,
                                    const carom_ensemble_result *result);
CAROM_API void carom_spread_table(const carom_table_receiver *to,
                                  const carom_ensemble_result *result);
CAROM_API void carom_density_table(const carom_table_receiver *to,
                                   const carom_ensemble_result *result);
CAROM_API void carom_comparison_table(const carom_table_receiver *to,
                                      const carom_comparison *comparison);
CAROM_API void carom_exploration_table(const carom_table_receiver *to,
                                       const carom_exploration *exploration);
CAROM_API void carom_orbit_table(const carom_table_receiver *to, const carom_orbit_list *list);

// "bounce", "collide" and so on, as in the table; NULL past the last kind.
CAROM_API const char *carom_event_kind_name(int kind);

#endif
