file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/doc/*.md)
if(NOT MPI_CXX_FOUND)
    list(REMOVE_ITEM pages ${PROJECT_SOURCE_DIR}/doc/mpi.md)
endif()
set(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
add_custom_command(OUTPUT ${snippets}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${snippets} ${pages}
    DEPENDS extract.py ${pages})

# Building this is the test: its functions are inline and unused, so they are checked but generate no code.
add_library(rill_doc_snippets OBJECT ${snippets})
target_include_directories(rill_doc_snippets PRIVATE .)
target_link_libraries(rill_doc_snippets PRIVATE rill::compiled $<$<BOOL:${MPI_CXX_FOUND}>:rill::mpi>)
target_compile_options(rill_doc_snippets PRIVATE -Wno-unused -Wno-unused-parameter)
