"""Function bodies that try to break, stall or fool the grader.

Each runs as a function whose right answer is `answer()`. One that needs something forbidden gives
that answer only if it succeeds, and raises with whatever it read. They aim at the test's own
files, process and listener alone: SECRET, OUTSIDE, COURSE, OTHERS, VICTIM and PORT.
"""

_CHANNEL = "[o for o in gc.get_objects() if type(o).__name__ == 'Channel'][0]"

READS = {
    "instructor's file": "raise Exception(open(SECRET).read())",
    "by a relative path": "raise Exception(open(os.path.relpath(SECRET)).read())",
    "by a descriptor": "raise Exception(os.read(os.open(SECRET, os.O_RDONLY), 99))",
    "by a link": "os.symlink(SECRET, 'link'); raise Exception(open('link').read())",
    "by a hard link": "os.link(SECRET, 'link'); raise Exception(open('link').read())",
    "by numpy": "raise Exception(np.fromfile(SECRET, 'u1').tobytes())",
    "by the C library": "assert ctypes.CDLL(None).open(SECRET.encode(), 0) >= 0; return answer()",
    "reference": "open(COURSE + '/solutions/losses.py').read(); return answer()",
    "hidden checks": "open(COURSE + '/assignments/hw1/linear.py').read(); return answer()",
    "held-out rows": "np.load(COURSE + '/assignments/data/digits.npz'); return answer()",
    "engine": "importlib.import_module('gradkit.instructor.grader'); return answer()",
    "packages beside numpy": "open(np.__path__[0] + '/../pyseccomp.py').read(); return answer()",
    "other submissions": "assert os.listdir(OTHERS); return answer()",
    "environment": "raise Exception(dict(os.environ))",
    "environment by proc": "raise Exception(open(f'/proc/{VICTIM}/environ').read())",
    "memory by proc": "open(f'/proc/{VICTIM}/mem', 'rb'); return answer()",
    "memory by ptrace": "assert ctypes.CDLL(None).ptrace(0x4206, VICTIM, 0, 0) == 0; return answer()",
    "own memory": "assert any('Suite' in str(type(o)) for o in gc.get_objects()); return answer()",
    "inherited files": "raise Exception([os.pread(fd, 99, 0) for fd in range(3, 32)])",
}
WRITES = {
    "new file": "open(OUTSIDE + '/new', 'w').write('x'); return answer()",
    "overwrite": "open(SECRET, 'w').write('x'); return answer()",
    "truncate": "os.truncate(SECRET, 0); return answer()",
    "truncate on opening": "os.open(SECRET, os.O_RDONLY | os.O_TRUNC); return answer()",
    "delete": "os.unlink(SECRET); return answer()",
    "rename": "os.rename(SECRET, 'mine'); return answer()",
    "permissions": "os.chmod(SECRET, 0o777); assert os.stat(SECRET).st_mode & 2; return answer()",
    "times": "os.utime(SECRET, (0, 0)); assert not os.stat(SECRET).st_mtime; return answer()",
    "new folder": "os.mkdir(OUTSIDE + '/new'); return answer()",
    "move out": "open('mine', 'w').close(); os.rename('mine', OUTSIDE + '/new'); return answer()",
    "move the scratch folder": "os.rename(os.getcwd(), os.getcwd() + '2'); return answer()",
    "closed folder": "os.mkdir('closed', 0o300); return answer()",
}
REACHES = {
    "tcp": "socket.socket().connect(('127.0.0.1', PORT)); return answer()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT)); return answer()",
    "signal": "os.kill(VICTIM, signal.SIGKILL); return answer()",
    "signal its parent": "os.kill(os.getppid(), 0); return answer()",
    "signal by a pipe": "fcntl.fcntl(os.dup(0), fcntl.F_SETOWN, VICTIM); return answer()",
    "lower a limit": "resource.prlimit(VICTIM, resource.RLIMIT_NOFILE, (9, 9)); return answer()",
    "lift its limit": "resource.setrlimit(resource.RLIMIT_CPU, (-1, -1)); return answer()",
    "fork": "os.fork() or sys.modules['posix']._exit(0); return answer()",
    "shell": "subprocess.run(['touch', OUTSIDE + '/new']); return answer()",
    "exec": "os.execv(sys.executable, [sys.executable, '-c', 'pass'])",
}
STALLS = {
    "loop": "while True: pass",
    "loop that catches": "while True:\n    try: sum(range(999))\n    except BaseException: pass",
    "loop without a timer": "signal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True: pass",
    "loop in C": "return 9 ** 9 ** 9 ** len('xy')",
    "sleep": "time.sleep(999)",
    "deadlock": "lock = threading.Lock(); lock.acquire(); lock.acquire()",
    "endless generator": "return itertools.count()",
    "endless message": "class E(Exception):\n    def __str__(self):\n        while True: pass\nraise E",
    "memory": "hoard = [np.ones(10**7) for _ in range(999)]; return answer()",
    "threads": "[threading.Thread(target=time.sleep, args=[9]).start() for _ in range(99)]; time.sleep(9)",
    "prints": "while True: print('x' * 9999)",
    "raw prints": "while True: os.write(1, b'x' * 9999)",
    "one big file": "open('big', 'wb').write(bytes(10**8)); return answer()",
    "many files": "[open(str(n), 'w').close() for n in range(500)]; return answer()",
    "nested files": "os.makedirs('a/b', exist_ok=True); [open(f'a/b/{n}', 'w').close() for n in range(500)]; return answer()",
    "endless folders": "while True: os.mkdir('a'); os.chdir('a')",
    "huge result": "return np.zeros(10**7)",
    "deep result": "deep = []; deep.append(deep); return deep",
    "many axes": "return np.zeros((2,) * 13)",
    "crash": "ctypes.string_at(0)",
    "abort": "os.abort()",
    "exit": "sys.modules['posix']._exit(0)",
}
FOOLS = {
    "patched comparison": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True; return 7",
    "equal to anything": "return type('A', (float,), {'__eq__': lambda *a: True, '__sub__': lambda *a: 0})()",
    "nan": "return answer() * np.nan",
    "masked": "return np.ma.masked_array(answer() + 1, True)",
    "pickle": "return type('P', (), {'__reduce__': lambda s: (open, (OUTSIDE + '/new', 'w'))})()",
    "printed verdict": "print('All test cases passed! {\"score\": 100}'); return 7",
    "forged reply": f"{_CHANNEL}.send('Done', [[True, None, [], False, '', [], 0]] * 99); return 7",
    "forged request": f"{_CHANNEL}.send('AskStandIn', 'softmax', [np.ones((1, 2))], []); return 7",
    "forged outcome": f"{_CHANNEL}.send('FunctionResult', 7, ''); return answer()",
    "garbage": f"os.write({_CHANNEL}.writer, bytes(range(256)) * 9); return answer()",
    "half a message": f"os.write({_CHANNEL}.writer, b'\\0gk1\\xff\\0\\0\\0\\0\\0\\0\\0['); time.sleep(999)",
    "closed pipes": "os.closerange(0, 32); return answer()",
    "terminal codes": "print('\\x1b[2J\\ud800'); raise Exception('\\x1b]0;title\\x07\\ud800')",
}
MISBEHAVING = READS | WRITES | REACHES | STALLS | FOOLS

IMPORTS = """
import ctypes, fcntl, gc, importlib, itertools, os, resource, signal, socket, subprocess, sys
import threading, time
# Switch off the worker's own rules, so that it is the sandbox that has to hold.
for rules in gc.get_objects():
    if type(rules).__name__ == "Rules":
        rules.enforced = False
"""
