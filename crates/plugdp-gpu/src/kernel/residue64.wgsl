// The arithmetic of an element that is one residue of two words, least significant first.

fn add_wrapping(a: Element, b: Element) -> Element {
    let low = a.x + b.x;
    return Element(low, a.y + b.y + u32(low < b.x));
}

fn add_biased(sum: Element, term: Element, bias: Element) -> Element {
    let total = add_wrapping(sum, term);
    // `sum` is at least 2^63 and `term` is below it, so only an overflow clears the top bit.
    return select(total, add_wrapping(total, bias), total.y < 0x80000000u);
}

fn remove_bias(sum: Element, bias: Element) -> Element {
    return Element(sum.x - bias.x, sum.y - bias.y - u32(sum.x < bias.x));
}
