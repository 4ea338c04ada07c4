tessera_public_headers(buffers.h capture.h compare.h doctest.h dump.h export.h inspect.h run_files.h test_run.h)
tessera_sources(
    compare/compare.cpp compare/diff_image.cpp compare/image_pair.cpp compare/likely_causes.cpp pages/page.cpp
    output/buffers.cpp output/result_folder.cpp output/run_files.cpp)
tessera_sources(
    runner/expectations.cpp runner/golden_owners.cpp runner/junit.cpp runner/precautions.cpp runner/report.cpp
    runner/scene_test.cpp runner/selection.cpp runner/test_files.cpp runner/test_run.cpp)
tessera_sources(
    inspector/inspect.cpp inspector/description.cpp inspector/dump.cpp inspector/dump_folder.cpp
    inspector/compare_dumps.cpp inspector/film.cpp inspector/findings.cpp
    inspector/inputs.cpp inspector/passes.cpp inspector/text.cpp)
tessera_sources(inspector/invocations.cpp inspector/shader_traces.cpp inspector/undefined.cpp)
tessera_sources(compare/faults.cpp compare/folders.cpp compare/pairing.cpp compare/thumbnail.cpp)
tessera_sources(APART compare/flip.cpp)
tessera_sources(compare/verdicts.cpp compare/flip_exposures.cpp)
add_subdirectory(export)

# The pages' style and scripts go into the library as strings.
set(page_sources "#pragma once\n")
foreach(name page.css viewer.js report.js inspector.js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pages/${name})
    file(READ pages/${name} text)
    string(MAKE_C_IDENTIFIER ${name} constant)
    string(APPEND page_sources "inline constexpr const char* ${constant} = R\"page(\n${text})page\";\n")
endforeach()
file(WRITE ${TESSERA_GENERATED_DIR}/page_sources.new "${page_sources}")
file(COPY_FILE ${TESSERA_GENERATED_DIR}/page_sources.new ${TESSERA_GENERATED_DIR}/page_sources.h ONLY_IF_DIFFERENT)
