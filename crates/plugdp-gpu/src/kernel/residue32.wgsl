// The arithmetic of an element whose words are independent residues.

fn add_biased(sum: Element, term: Element, bias: Element) -> Element {
    let total = sum + term;
    return select(total, total + bias, total < term);
}

fn remove_bias(sum: Element, bias: Element) -> Element {
    return sum - bias;
}
