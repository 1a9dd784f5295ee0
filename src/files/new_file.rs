//! Writes a file so that it is never seen half written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{FileError, folder_of};

/// A file that takes the place of the old one only once it is whole.
pub struct NewFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// None for a device or a pipe, which is written directly.
    temporary: Option<tempfile::TempPath>,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<NewFile, FileError> {
        let open = || {
            let old = fs::metadata(path).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Ok((path.to_owned(), File::create(path)?, None));
            }
            // Through a link, so that the link stays.
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let make = |temporary: &Path| File::create_new(temporary);
            let made: NamedTempFile = tempfile::Builder::new()
                .prefix(".greenflag-")
                .make_in(folder_of(&real), make)
                .map_err(|error| error.kind())?;
            if let Some(old) = old {
                made.as_file().set_permissions(old.permissions())?;
            }
            let (file, temporary) = made.into_parts();
            Ok((real, file, Some(temporary)))
        };
        let explain = |error: io::Error| {
            if error.kind() == io::ErrorKind::NotFound {
                "its folder does not exist".to_owned()
            } else {
                error.to_string()
            }
        };
        let (path, file, temporary) = open().map_err(|error| FileError::writing(path, explain(error)))?;
        Ok(NewFile { path, writer: BufWriter::with_capacity(1 << 16, file), temporary })
    }

    /// A file with these bytes, written out but not yet in its place.
    pub fn with(path: &Path, bytes: &[u8]) -> Result<NewFile, FileError> {
        let mut file = NewFile::create(path)?;
        file.write_all(bytes).and_then(|()| file.flush()).map_err(|error| file.error(error))?;
        Ok(file)
    }

    pub fn error(&self, why: impl ToString) -> FileError {
        FileError::writing(&self.path, why)
    }

    pub fn close(mut self) -> Result<WholeFile, FileError> {
        self.flush().map_err(|error| self.error(error))?;
        Ok(WholeFile { path: self.path, temporary: self.temporary })
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.write_all(bytes).map_err(|error| self.error(error))?;
        self.finish()
    }

    pub fn finish(self) -> Result<(), FileError> {
        self.close()?.put_in_place()
    }
}

/// A new file that is written and closed. Dropping it leaves the old one as it was.
pub struct WholeFile {
    path: PathBuf,
    temporary: Option<tempfile::TempPath>,
}

impl WholeFile {
    pub fn put_in_place(self) -> Result<(), FileError> {
        self.temporary.map_or(Ok(()), |temporary| {
            temporary.persist(&self.path).map_err(|failure| FileError::writing(&self.path, failure.error))
        })
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
