# A user's project. It takes Tessera from TESSERA_URL if that is given, and else from an installed package.
cmake_minimum_required(VERSION 3.22)
project(User CXX)

if(TESSERA_URL)
    include(FetchContent)
    FetchContent_Declare(Tessera GIT_REPOSITORY ${TESSERA_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Tessera)
else()
    find_package(Tessera REQUIRED)
endif()

tessera_add_shaders(own_shaders scenes/own_shader.cpp)

add_executable(user main.cpp)
target_link_libraries(user PRIVATE Tessera::tessera)

enable_testing()
tessera_add_golden_tests(images SCENES scenes GOLDEN golden SHADERS own_shaders)
tessera_add_golden_tests(models SCENES models GOLDEN ${PROJECT_BINARY_DIR}/model_golden SIZE 32x24 VIEWS 40,12)
add_test(NAME program COMMAND user ${PROJECT_SOURCE_DIR}/scenes/own_shader.json $<TARGET_FILE:own_shaders> user.png)
