#include <cstddef>
#include <future>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "spirv/shaders.h"
#include "support/skipping.h"

namespace tessera::test {
namespace {

/// From now on this thread alone is refused executable memory, as a hardened system's processes are.
bool deny_executable_memory() {
    constexpr uint32_t protection = offsetof(seccomp_data, args) + 2 * sizeof(uint64_t);
    sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
                           BPF_STMT(BPF_LD | BPF_W | BPF_ABS, protection),
                           BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const sock_fprog filter{std::size(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0 &&
           mmap(nullptr, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

TEST_CASE("a shader runs where executable memory is denied") {
    const SpirvSource source = kernel_source(R"(layout(local_size_x = 3) in;
        layout(std430) buffer Data { uint data[]; };
        void main() { data[gl_LocalInvocationIndex] = 7u * gl_LocalInvocationIndex; })");
    const auto program =
        std::async(std::launch::async, [&] { return deny_executable_memory() ? program_of(source) : nullptr; }).get();
    if (!program) return note_skipped("this system has no seccomp");
    const auto data = std::make_shared<Buffer>(12);
    run_kernel(program, {1, 1, 1}, {{"Data", data}});
    CHECK(elements_of<int>(*data) == std::vector{0, 7, 14});
}

}  // namespace
}  // namespace tessera::test
