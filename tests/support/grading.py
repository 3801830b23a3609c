"""Writes a class's submissions."""

from io import BytesIO
from zipfile import ZIP_STORED, ZipFile


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files, compression=ZIP_STORED):
    with ZipFile(data := BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
