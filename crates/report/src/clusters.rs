//! Cutting the dendrogram into clusters.

use std::num::NonZeroUsize;
use std::str::FromStr;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Error, Result};

use super::{Dendrogram, Matrix, Value};

/// The most clusters that are tried when their number is not given. The time grows with its square.
const MOST_TRIED: usize = 200;

/// How many clusters to form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterCount {
    /// So many, or one for each row if there are fewer rows.
    Exactly(NonZeroUsize),
    /// As many as give the best mean silhouette.
    Auto,
}

impl FromStr for ClusterCount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        text.trim().parse().map(Self::Exactly).map_err(|_| Error::usage("expected a number from 1, or auto"))
    }
}

/// The cluster of each row of a matrix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clusters {
    /// Each row's name and cluster. Clusters count from 1, in order of their first rows.
    pub rows: Vec<(String, usize)>,
}

impl Tabular for Clusters {
    fn header(&self) -> Vec<String> {
        ["name", "cluster"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.rows.iter().map(|(name, cluster)| vec![name.into(), (*cluster).into()])
    }
}

impl<V: Value> Matrix<'_, V> {
    /// Divides the rows of a square matrix by average linkage.
    pub fn clusters(&self, count: ClusterCount) -> Result<Clusters> {
        if self.against.is_some() {
            return Err(Error::usage("only inputs that are compared with one another can be clustered"));
        }
        let tree = Dendrogram::new(self)?;
        let count = match count {
            ClusterCount::Exactly(count) => count.get().min(tree.leaves),
            ClusterCount::Auto => self.best_count(&tree)?,
        };
        let mut numbers = vec![None; tree.leaves + tree.merges.len()];
        let mut numbered = 0;
        let row = |(&name, node): (&&str, usize)| {
            let number = numbers[node].get_or_insert_with(|| {
                numbered += 1;
                numbered
            });
            (name.to_owned(), *number)
        };
        Ok(Clusters { rows: self.rows.iter().zip(tree.cut(count)).map(row).collect() })
    }

    /// Where no cut has a silhouette above 0, only rows at distance 0 go together.
    fn best_count(&self, tree: &Dendrogram) -> Result<usize> {
        let distinct = tree.leaves - tree.merges.iter().filter(|merge| merge.height == 0.0).count();
        let finest = distinct.min(MOST_TRIED);
        let nodes = tree.cut(finest);
        let mut clusters: Vec<Cluster> = Vec::new();
        for (row, &node) in nodes.iter().enumerate() {
            let distances =
                (0..tree.leaves).map(|other| Ok((self.distance(row, other)? / tree.unit).to_f64()));
            let alone = Cluster { node, rows: vec![row], distances: distances.collect::<Result<_>>()? };
            match clusters.iter_mut().find(|cluster| cluster.node == node) {
                Some(cluster) => cluster.absorb(alone),
                None => clusters.push(alone),
            }
        }
        let (mut best_count, mut best_silhouette) = (distinct, 0.0);
        for (merge, node) in tree.merges.iter().zip(tree.leaves..).skip(tree.leaves - finest) {
            let silhouette = total_silhouette(&clusters);
            if silhouette > best_silhouette {
                (best_count, best_silhouette) = (clusters.len(), silhouette);
            }
            let mut merged = Cluster { node, rows: Vec::new(), distances: vec![0.0; tree.leaves] };
            clusters
                .extract_if(.., |one| merge.children.contains(&one.node))
                .for_each(|one| merged.absorb(one));
            clusters.push(merged);
        }
        Ok(best_count)
    }
}

impl Dendrogram {
    /// For each row, the node that holds it when only `count` clusters are left.
    fn cut(&self, count: usize) -> Vec<usize> {
        let merges = &self.merges[..self.leaves - count];
        let mut tops = Vec::from_iter(0..self.leaves + merges.len());
        for (index, merge) in merges.iter().enumerate().rev() {
            merge.children.iter().for_each(|&child| tops[child] = tops[self.leaves + index]);
        }
        tops.truncate(self.leaves);
        tops
    }
}

struct Cluster {
    /// Its node in the dendrogram.
    node: usize,
    rows: Vec<usize>,
    /// For every row of the matrix, the sum of its distances to these.
    distances: Vec<f64>,
}

impl Cluster {
    fn absorb(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.distances.iter_mut().zip(other.distances).for_each(|(sum, distance)| *sum += distance);
    }
}

/// Rousseeuw's silhouette, summed over the rows. A row that is alone in its cluster adds 0.
fn total_silhouette(clusters: &[Cluster]) -> f64 {
    let mut total = 0.0;
    for own in clusters.iter().filter(|cluster| cluster.rows.len() > 1) {
        for &row in &own.rows {
            let within = own.distances[row] / (own.rows.len() - 1) as f64;
            let others = clusters.iter().filter(|other| other.node != own.node);
            let nearest =
                others.map(|other| other.distances[row] / other.rows.len() as f64).fold(f64::MAX, f64::min);
            total += (nearest - within) / nearest.max(within);
        }
    }
    total
}
