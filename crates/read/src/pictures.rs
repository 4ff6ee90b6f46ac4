//! Picture files as tree inputs.

use std::path::PathBuf;

use dtdsim_core::tree::NamedTree;
use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Result};
use dtdsim_files::Resource;

use super::Reader;
use crate::image::{self, Format, Picture, idx_classes};

impl Reader {
    /// The view, with whatever the pictures read so far have decided about it.
    pub fn view_as_read(&self) -> View {
        View { image: self.encoding.get().unwrap_or(&self.view.image).clone(), ..self.view.clone() }
    }

    /// Chooses the masks from the pictures among `arguments`, unless they are chosen or not needed.
    ///
    /// Reading does this for its own inputs, so only a caller that reads them one by one needs it.
    pub fn choose_masks(&self, arguments: &[PathBuf]) {
        if !self.view.image.lacks_masks() || self.encoding.get().is_some() {
            return;
        }
        // Whatever fails here is reported when it is read for its trees.
        let inputs = arguments.iter().filter_map(|argument| self.input(argument).ok());
        let files = inputs.flat_map(|input| self.other_files(&input).unwrap_or_default());
        let pictures =
            Vec::from_iter(files.filter_map(|file| self.pictures(&file).ok()?).flat_map(|(_, all)| all));
        if !pictures.is_empty() {
            self.encoding.get_or_init(|| image::settled(&self.view.image, &pictures));
        }
    }

    /// The trees of `file`, if it is in a format for pictures.
    pub(super) fn trees_of_pictures(&self, file: &Resource) -> Result<Option<Vec<NamedTree>>> {
        let Some((format, pictures)) = self.pictures(file)? else { return Ok(None) };
        let classes =
            if format == Format::IdxPictures { self.classes(file, pictures.len())? } else { Vec::new() };
        let encoding = self.encoding.get_or_init(|| image::settled(&self.view.image, &[]));
        let trees = image::trees(encoding, &pictures);
        let path = file.path().display();
        let named = trees.into_iter().enumerate().map(|(index, tree)| NamedTree {
            name: if format == Format::Png { path.to_string() } else { format!("{path}:{}", index + 1) },
            class: classes.get(index).cloned(),
            tree,
        });
        Ok(Some(named.collect()))
    }

    fn pictures(&self, file: &Resource) -> Result<Option<(Format, Vec<Picture>)>> {
        let Some(format) = Format::of(self.resolver.open(file)?.head()) else { return Ok(None) };
        Ok(Some((format, self.decoded(file, |bytes| format.pictures(bytes))?)))
    }

    /// The classes of the `count` pictures of an IDX file, from the file beside it that MNIST would name.
    fn classes(&self, pictures: &Resource, count: usize) -> Result<Vec<Label>> {
        let name = pictures.path().file_name().unwrap_or_default().to_string_lossy();
        let path = pictures.path().with_file_name(name.replace("images", "labels").replace("idx3", "idx1"));
        if path == pictures.path() || !path.exists() {
            let note =
                "these pictures have no classes; those of X-images-idx3-ubyte are in X-labels-idx1-ubyte";
            self.diagnostics().note(format!("{}: {note}", pictures.path().display()));
            return Ok(Vec::new());
        }
        self.decoded(&Resource::named(&path), |bytes| match idx_classes(bytes)? {
            classes if classes.len() == count => Ok(classes),
            classes => {
                Err(Error::malformed(format!("there are {} labels for {count} pictures", classes.len())))
            }
        })
    }

    fn decoded<T>(&self, file: &Resource, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.resolver
            .open(file)?
            .into_bytes()
            .and_then(|bytes| decode(&bytes))
            .map_err(|error| error.in_file(file.path()))
    }
}
