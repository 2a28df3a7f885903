"""The system calls that student code may make on Linux. Every other one fails.

Absent, and so refused: sockets, new processes, signals to anyone, reading another process's
memory, links, and changing a file's owner. A change of mode or times does nothing.
"""

import errno
import os
import stat
from typing import Any

import pyseccomp as seccomp

_MEMORY = "brk mmap munmap mremap mprotect madvise"
_FILES = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 getdents64 getcwd
    unlink unlinkat fdatasync chdir fchdir flock pipe pipe2 msync"""
_FOLDERS = "rmdir rename renameat"
# Landlock does not guard these, so they are never carried out. Copying a file needs them to pass.
_IGNORED = "chmod fchmod fchmodat utimensat umask"
_TIME = """clock_gettime clock_getres gettimeofday time times getrusage setitimer getitimer alarm
    nanosleep clock_nanosleep select pselect6 poll ppoll"""
_ITSELF = """exit exit_group getpid gettid getuid geteuid getgid getegid uname getrandom futex
    sched_yield sched_getaffinity set_robust_list rseq restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack"""
_CLONE_THREAD = 0x10000
# F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC, and the three for locks, which sqlite3 takes
_HARMLESS_FCNTL = (1, 2, 3, 1030, 5, 6, 7)


def build_filter(may_write: bool) -> Any:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        calls.add_rule(seccomp.ALLOW, name, *conditions)

    def masked(position: int, mask: int, value: int) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    for name in f"{_MEMORY} {_FILES} {_TIME} {_ITSELF}".split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
        allow(name, masked(flags, os.O_ACCMODE | os.O_TRUNC | os.O_CREAT, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
            allow(name, masked(flags, os.O_ACCMODE, mode))
    if may_write:
        for name in _FOLDERS.split():
            allow(name)
        allow("renameat2", seccomp.Arg(4, seccomp.EQ, 0))
        # A folder that its owner cannot open could be neither measured nor emptied.
        allow("mkdir", masked(1, stat.S_IRWXU, stat.S_IRWXU))
        allow("mkdirat", masked(2, stat.S_IRWXU, stat.S_IRWXU))
    for name in _IGNORED.split():
        calls.add_rule(seccomp.ERRNO(0), name)
    for command in _HARMLESS_FCNTL:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    # These errors make the C library fall back to calls that are allowed.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    calls.add_rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr")
    return calls
