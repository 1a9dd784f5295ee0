//! Writes a file so that it is never seen half written.
//!
//! The bytes gather in a file without a name, which the system takes away however the program ends.
//! Only when they are complete are they copied to a hidden file beside the old one, and that is
//! renamed in its place.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::host::interrupt;
use crate::open::{FileError, folder_of};

/// A file that takes the place of the old one only once it is whole.
pub struct NewFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// A device or a pipe cannot be replaced, so it is written directly.
    is_direct: bool,
    /// Whether a write has failed.
    has_gap: bool,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<NewFile, FileError> {
        let is_direct = fs::metadata(path).is_ok_and(|old| !old.is_file());
        let (real, file) = if is_direct {
            (path.to_owned(), File::create(path))
        } else {
            // Through a link, so that the link stays.
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let file = tempfile::tempfile_in(folder_of(&real));
            (real, file)
        };
        let file = file.map_err(|error| cannot_create(path, &error))?;
        Ok(NewFile {
            path: real,
            writer: BufWriter::with_capacity(1 << 16, file),
            is_direct,
            has_gap: false,
        })
    }

    /// A file with these bytes, written out but not yet in its place.
    pub fn with(path: &Path, bytes: &[u8]) -> Result<NewFile, FileError> {
        let mut file = NewFile::create(path)?;
        file.write_all(bytes)
            .and_then(|()| file.flush())
            .map_err(|error| file.error(error))?;
        Ok(file)
    }

    pub fn error(&self, why: impl ToString) -> FileError {
        FileError::writing(&self.path, why)
    }

    pub fn close(mut self) -> Result<WholeFile, FileError> {
        self.flush().map_err(|error| self.error(error))?;
        if self.has_gap {
            return Err(self.error("a part of it could not be written"));
        }
        if self.is_direct {
            return Ok(WholeFile {
                path: self.path,
                temporary: None,
            });
        }
        let (mut copy, temporary) =
            hidden_file_beside(&self.path).map_err(|error| cannot_create(&self.path, &error))?;
        let whole = WholeFile {
            path: self.path.clone(),
            temporary: Some(temporary),
        };
        self.copy_to(&mut copy).map_err(|error| self.error(error))?;
        Ok(whole)
    }

    fn copy_to(&mut self, copy: &mut File) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.path) {
            copy.set_permissions(old.permissions())?;
        }
        let file = self.writer.get_mut();
        file.rewind()?;
        io::copy(file, copy)?;
        // Otherwise a power cut could leave the new name on a file whose bytes never reached the
        // disk.
        match copy.sync_data() {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
                ) =>
            {
                Ok(())
            }
            synced => synced,
        }
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.write_all(bytes).map_err(|error| self.error(error))?;
        self.finish()
    }

    pub fn finish(self) -> Result<(), FileError> {
        self.close()?.put_in_place()
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes);
        self.has_gap |= written
            .as_ref()
            .is_err_and(|error| error.kind() != io::ErrorKind::Interrupted);
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn hidden_file_beside(path: &Path) -> io::Result<(File, TempPath)> {
    let mut listed = interrupt::temporary_files();
    let made = tempfile::Builder::new()
        .prefix(".greenflag-")
        .make_in(folder_of(path), |name| File::create_new(name))?;
    listed.push(made.path().to_owned());
    Ok(made.into_parts())
}

/// The error's own words would name the temporary file, which the user has never heard of.
fn cannot_create(path: &Path, error: &io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::writing(path, "its folder does not exist"),
        kind => FileError::writing(path, kind),
    }
}

/// A new file that is written and closed. Dropping it leaves the old one as it was.
pub struct WholeFile {
    path: PathBuf,
    temporary: Option<TempPath>,
}

impl WholeFile {
    pub fn put_in_place(self) -> Result<(), FileError> {
        let Some(temporary) = self.temporary else {
            return Ok(());
        };
        temporary
            .persist(&self.path)
            .map_err(|failure| FileError::writing(&self.path, failure.error))
    }
}
