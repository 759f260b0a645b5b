// The outputs of an exploration.
#ifndef OUTPUT_STUDY_EXPLORE_H
#define OUTPUT_STUDY_EXPLORE_H

#include "output/file.h"
#include "output/study/scene_folder.h"
#include "study/explore/rooms.h"

// `first` is the scene of any room, for its picture settings.
bool draw_contact_sheet(output_file *file, const room_plan *plan, const carom_scene *first,
                        const carom_exploration *found, carom_error *error);

// Writes each room's scene file, one at a time and each whole, and notes its path.
bool save_rooms(const room_plan *plan, carom_exploration *found, carom_error *error);

#endif
