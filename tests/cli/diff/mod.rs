mod members;
mod patch;
mod real;
mod whole;
