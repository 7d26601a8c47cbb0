"""Zip files, read in memory: nothing in one is ever unpacked to the disk."""

import io
import posixpath
import zipfile

from balloon_app.base.errors import UserError
from balloon_app.base.text import decode, folded
from balloon_app.making.formats.references import References, by_stem, namesake, stem_of, steps_of
from balloon_app.making.model import MAX_FILE_BYTES, check_count

MAX_MEMBERS = 10_000
MAX_UNPACKED_BYTES = 2**30
_BEST_FIRST = (".glb", ".gltf", ".obj", ".fbx", ".dae", ".3mf", ".ply", ".off", ".stl")  # for their colours
_MAX_INNER_ZIPS = 8
_ENCRYPTED, _UTF_8 = 0x1, 0x800  # a member's flags
_DAMAGED = "it is cut off or damaged, or is not a zip file"

Member = tuple[zipfile.ZipFile, zipfile.ZipInfo]


def members_of(data: bytes) -> dict[str, Member]:
    """The files in a zip by their paths, if they are within the limits."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:  # Damage shows as almost any error.
        raise UserError(_DAMAGED) from None
    check_count(len(archive.filelist), "files in it", MAX_MEMBERS)
    check_count(sum(info.file_size for info in archive.filelist) >> 20, "MB in it", MAX_UNPACKED_BYTES >> 20)
    members = {}
    for info in archive.filelist:
        # Many programs write UTF-8 names and do not say so.
        name = info.filename if info.flag_bits & _UTF_8 else decode(info.filename.encode("cp437"))
        steps = steps_of(name)
        if steps and not info.is_dir() and "__MACOSX" not in steps and not steps[-1].startswith("._"):
            members["/".join(steps)] = archive, info
    return members


def unpack(member: Member) -> bytes:
    archive, info = member
    if info.flag_bits & _ENCRYPTED:
        raise UserError("it needs a password: unpack it, and open the model itself")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError("it is packed in an unusual way: unpack it, and open the model itself")
    check_count(info.file_size >> 20, "MB in one file", MAX_FILE_BYTES >> 20)
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)  # No more is unpacked than it owns up to.
    except Exception:
        raise UserError(_DAMAGED) from None


class Archive(References):
    """A zip that holds a model and its textures. Sites wrap one zip in another, so it looks one deep."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._members = members_of(data)
        if not self._models():
            inner = [path for path in self._members if _suffix(path) == ".zip"][:_MAX_INNER_ZIPS]
            for path in inner:
                self._members |= {
                    f"{path}/{name}": each for name, each in members_of(unpack(self._members[path])).items()
                }
                if self._models():
                    break
        self._by_stem = by_stem(self._members)
        self.paths = list(self._members)
        self.model = min(self._models(), key=self._rank, default=None)

    def read_model(self) -> tuple[str, bytes]:
        """Its suffix and content."""
        assert self.model
        return _suffix(self.model), unpack(self._members[self.model])

    def notes(self) -> list[str]:
        count = len({stem_of(path) for path in self._models()})
        chosen = [f"it holds {count} models, and {self.model!r:.80} was taken"] if count > 1 else []
        return chosen + super().notes()

    def _models(self) -> list[str]:
        return [path for path in self._members if _suffix(path) in _BEST_FIRST]

    def _rank(self, path: str) -> tuple[int, int]:
        return _BEST_FIRST.index(_suffix(path)), -self._members[path][1].file_size

    def _find(self, steps: list[str]) -> bytes | None:
        """Wherever it lies: of several, the one whose path has most in common with the one asked for."""
        wanted = folded(posixpath.normpath(posixpath.join(posixpath.dirname(self.model or ""), *steps)))
        alike = self._by_stem[stem_of(steps[-1])]
        name = folded(namesake(steps[-1], map(posixpath.basename, alike)) or "")
        found = [path for path in alike if folded(posixpath.basename(path)) == name]
        best = max(found, key=lambda path: len(posixpath.commonprefix([folded(path), wanted])), default=None)
        return unpack(self._members[best]) if best else None


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
