# Included in the project of SPIRV-Tools. Most of its build time goes to parsing the same headers
# for each file, and it precompiles them only for Microsoft's compiler.
cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-opt PRIVATE
               "${PROJECT_SOURCE_DIR}/source/opt/pch_source_opt.h")
cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-static PRIVATE
               "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/source/val/validation_state.h>")

# shaderc must link the optimiser, but the filter never runs it.
cmake_language(DEFER CALL target_compile_options SPIRV-Tools-opt PRIVATE -O0 -Wa,-mbig-obj)
