#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

void add_integer(Catalogue& catalogue);
void add_operators(Catalogue& catalogue);
void add_conversions(Catalogue& catalogue);
void add_relational(Catalogue& catalogue);
void add_vectors(Catalogue& catalogue);
void add_math(Catalogue& catalogue);
void add_floating_operators(Catalogue& catalogue);
void add_common(Catalogue& catalogue);
void add_geometric(Catalogue& catalogue);
void add_vload_vstore(Catalogue& catalogue);
void add_iamax(Catalogue& catalogue);
void add_statistics(Catalogue& catalogue);
void add_work_items(Catalogue& catalogue);
void add_atomics(Catalogue& catalogue);
void add_work_group(Catalogue& catalogue);
void add_sub_group(Catalogue& catalogue);
void add_async_copy(Catalogue& catalogue);
void add_printf(Catalogue& catalogue);
void add_address_spaces(Catalogue& catalogue);
void add_barriers(Catalogue& catalogue);
void add_language(Catalogue& catalogue);
void add_idioms(Catalogue& catalogue);
void add_page_ends(Catalogue& catalogue);
// After the suites whose rows it uses.
void add_programs(Catalogue& catalogue);
void add_rich_programs(Catalogue& catalogue);
void add_pipes(Catalogue& catalogue);
void add_device_enqueue(Catalogue& catalogue);
void add_clocks(Catalogue& catalogue);
void add_language_units(Catalogue& catalogue);
void add_builds(Catalogue& catalogue);
void add_events(Catalogue& catalogue);
void add_buffers(Catalogue& catalogue);
void add_command_buffers(Catalogue& catalogue);
void add_commands(Catalogue& catalogue);
void add_svm(Catalogue& catalogue);
void add_images(Catalogue& catalogue);
void add_sequences(Catalogue& catalogue);
void add_image_objects(Catalogue& catalogue);
void add_platform(Catalogue& catalogue);

Catalogue standard_catalogue();

}  // namespace clcheck
