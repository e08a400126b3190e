#include "test_conformance/suites.hpp"

namespace clcheck {

Catalogue standard_catalogue() {
    Catalogue catalogue;
    for (const auto add : {add_integer,
                           add_operators,
                           add_conversions,
                           add_relational,
                           add_vectors,
                           add_math,
                           add_floating_operators,
                           add_common,
                           add_geometric,
                           add_vload_vstore,
                           add_iamax,
                           add_statistics,
                           add_page_ends,
                           add_work_items,
                           add_atomics,
                           add_work_group,
                           add_sub_group,
                           add_async_copy,
                           add_printf,
                           add_address_spaces,
                           add_barriers,
                           add_idioms,
                           add_programs,
                           add_rich_programs,
                           add_platform,
                           add_buffers,
                           add_events,
                           add_builds,
                           add_pipes,
                           add_device_enqueue,
                           add_clocks,
                           add_commands,
                           add_language_units,
                           add_svm,
                           add_command_buffers,
                           add_image_objects,
                           add_images,
                           add_sequences,
                           add_language})
        add(catalogue);
    return catalogue;
}

}  // namespace clcheck
