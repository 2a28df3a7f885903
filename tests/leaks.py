"""Search a student.zip for answers. On purpose, this uses nothing of gradkit's."""

import io
import re
import zipfile


def answer_lines(course_folder):
    """For each function, the lines between its markers that are long enough to be its own."""
    found, given = {}, set()
    for path in (course_folder / "solutions").glob("*.py"):
        name, is_inside = None, False
        for line in path.read_text().splitlines():
            name = match[1] if (match := re.match(r"def (\w+)", line)) else name
            if "SOLUTION" in line:
                is_inside = "BEGIN" in line
            elif "# GIVEN" in line:
                given.add(_bare(line.partition("#")[0]))
            elif is_inside and len(_bare(line)) >= 14 and re.search(r"return (?!\w+$)|=", line):
                found.setdefault(_bare(line), set()).add(name)
    own = {line: names for line, names in found.items() if line not in given}
    return {line: names.pop() for line, names in own.items() if len(names) == 1}


def leaked(course_folder, archive):
    """The functions of which a line of the answer is anywhere in the zip."""
    text = _bare("\n".join(_texts(archive.read_bytes())))
    return {name for line, name in answer_lines(course_folder).items() if line in text}


def _texts(content):
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from _texts(archive.read(name))
    else:
        yield content.decode(errors="replace")


def _bare(text):
    """Without spaces, quotes and backslashes, which JSON and HTML would change."""
    return re.sub(r"""\\n|&\w+;|[\s"'\\]""", "", text)
