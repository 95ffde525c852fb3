// For each stack, the first size in which all its faces fit, and each face's largest type size there.
// The misfit is a face that made the stack larger.

#import "faces.typ": *
#show: house-style

#let fit(index, size) = {
  let full = 0
  for points in size.at(2) {
    if full > 4 and points != size.at(2).last() { continue }  // hopeless, and slow to measure
    full = fullness(face-at(index), size, points)
    if full <= 1 { return (index, points, full) }
  }
  (index, size.at(2).last(), full)
}

#let choose(stack) = {
  let misfit = none
  for (choice, size) in stack.sizes.enumerate() {
    let (fits, is-last) = ((), choice + 1 == stack.sizes.len())
    for index in stack.faces {
      fits.push(fit(index, size))
      if fits.last().last() > 1 and not is-last { (fits, misfit) = (none, index); break }
    }
    if fits != none { return (choice, fits, misfit) }
  }
}

#context [#metadata(data.stacks.map(choose)) <fit>]
