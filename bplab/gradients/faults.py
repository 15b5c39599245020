"""What can be wrong with an answer: a code and its facts, and last of all the words for it."""

from typing import Any

from bplab.language import later, listed, tr


class Fault:
    def __init__(self, code: str, **facts: Any) -> None:
        self.code, self.facts = code, facts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fault) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Fault({self.code!r}, **{self.facts})"

    def __str__(self) -> str:
        facts = {key: listed(f) if isinstance(f, list) else f for key, f in self.facts.items()}
        return tr(WORDS[self.code], **facts)


WORDS = {
    # Running the function
    "blank": later("The function, or a step in it, was left blank."),
    "no_return": later("The function returns nothing: it was left blank, or lacks its return."),
    "raised": later("The function raised “{error}”."),
    "raised_at": later("At “{line}” the function raised “{error}”."),
    "misfit": later(
        "Two shapes do not fit. Write each factor's shape beside it, and look for a missing or "
        "misplaced transpose, a missing keepdims=True, or * in place of @."
    ),
    "changed": later(
        "It changes {names}, which the caller still needs. Build a new value: "
        "x = x - y, not x -= y."
    ),
    "borrowed": later(
        "It uses {library}, which holds the answer. Write the formula yourself, in NumPy alone."
    ),
    "global": later(
        "It reads {names} from the notebook. Work from its arguments alone, so that it suits any "
        "network."
    ),
    "unused": later("It never uses {names}."),
    # The form of the result
    "returns": later("The function's result is of type {kind}. Return {form}."),
    "not_dict": later(
        "The function's result is of type {kind}. Return a dict with the keys {keys}."
    ),
    "keys": later("The dict has the keys {found}. It needs the keys {keys}."),
    "swapped": later("The results are in the wrong order. Return {form}."),
    "blank_part": later("{name} was left blank."),
    "not_array": later("{name} is a {kind}. It must be a NumPy array of numbers."),
    "not_number": later("{name} must be one number."),
    "not_finite": later("{name} holds NaN or infinity."),
    "shape": later("{name} has the wrong shape, {shape} and not {needed}."),
    "transposed_shape": later("{name} is transposed: its shape is {shape}, and not {needed}."),
    "keepdims": later(
        "{name} has the shape {shape}, not {needed}. Keep the summed axis with keepdims=True."
    ),
    "extra_axis": later("{name} has the shape {shape}, not {needed}. Leave keepdims=True out."),
    "by_row": later(
        "{name} has the shape {shape}, not {needed}: it was not averaged over the batch's rows."
    ),
    "wrong_axis": later("{name} is summed over the wrong axis: the rows are axis 0."),
    # Its size
    "entry": later(
        "Furthest off is {entry}: {given:z.4g} in place of {truth:z.4g} (a gap of {gap:.2g})."
    ),
    "value": later("It gives {given:z.4g} and should give {truth:z.4g} (a gap of {gap:.2g})."),
    "zeros": later("Only zeros in {names}, as if left blank or multiplied by a slope of 0."),
    "sign": later("The sign of {names} is flipped."),
    "summed": later("Summed, not averaged over the batch: divide {names} by its {rows} rows."),
    "divided": later(
        "Divided by the batch's {rows} rows once too often, in {names}. An error δ is not "
        "averaged, and a gradient is not averaged twice."
    ),
    "summed_loss": later(
        "The loss is summed over the batch's {rows} rows, but the gradients are averaged. "
        "Divide both by the batch size, or neither."
    ),
    "typed_rows": later(
        "The batch has {rows} rows, yet the divisor in {names} is {typed}. Count the rows with "
        "len, since batches differ."
    ),
    "factor": later("A constant factor of {factor:.6g} has crept into {names}: remove it."),
    "rounded": later("{name} is rounded to {digits} decimals. Round only what you print."),
    "close": later("Very close, in {names}: look for rounding, or a small number added."),
    # The output error
    "no_output_slope": later(
        "{name} is just a − y, which suits softmax with cross-entropy. This loss also needs the "
        "derivative of the output layer's function."
    ),
    "extra_output_slope": later(
        "{name} is a − y times the output's slope, which belongs to squared error. With "
        "cross-entropy that slope cancels."
    ),
    "softmax_diagonal": later(
        "{name} uses only the diagonal of softmax's derivative, but each score moves every output."
    ),
    "error_from_z": later("{name} starts from z, not from the output a."),
    "no_target": later("The target y was never subtracted in {name}."),
    "class_numbers": later("{name} subtracts class numbers, not one-hot rows."),
    "slope_along_a": later("{name} is the loss's slope along the outputs a, not along the scores."),
    "output_error": later("The fault lies between the loss and {name}: the output error is wrong."),
    # The way back
    "no_slope": later("The activation's derivative is missing from {name}."),
    "table_slope": later(
        "{name} uses the slope that ACTIVATIONS gives for {activation}, and that is not its "
        "derivative."
    ),
    "other_slope": later("The derivative in {name} is that of {activation}, another activation."),
    "slope_from_z": later("The derivative in {name} is computed from z, not from a."),
    "activated_twice": later(
        "z and a are mixed up in {name}: a has been through the activation already, and goes "
        "through it a second time."
    ),
    "reversed_mask": later("The mask is reversed in {name}: its two sides have changed places."),
    "slope_is_a": later("{name} uses the activation itself in place of its derivative."),
    "slope_is_rest": later("{name} uses 1 − a in place of the derivative."),
    "square_misplaced": later("The square is misplaced in {name}: it belongs to a alone."),
    "slope_overwrites": later(
        "{name} is the activation's derivative alone. It must multiply the error, not replace it."
    ),
    "error_activated": later(
        "{name} puts the error through the activation. Multiply it by the derivative instead."
    ),
    "no_transpose": later(
        "The weights lack their transpose in {name}. A square matrix hides that."
    ),
    "raw_error": later("{name} is passed back from a − y, not from the output error {above}."),
    "updated_early": later(
        "{name} is passed back through {weights} after its update. Take every gradient first, "
        "and update afterwards."
    ),
    "hidden_error": later(
        "{above} is right, so the fault lies between {above} and {name}: in the product with "
        "{weights}.T, or in the activation's derivative."
    ),
    # A layer's gradients
    "transposed": later("{name} is transposed: it needs a row for each of the layer's inputs."),
    "no_input": later("{name} leaves the layer's input out: each row is just the bias's gradient."),
    "input_is_z": later("{name} uses the z of the layer before, not its a."),
    "bias_from_weights": later(
        "{name} is summed from the weights' gradient. A bias's input is 1: start from the error."
    ),
    "one_row": later("{name} comes from one row of the batch alone."),
    "layer_gradient": later("{error} seems right, so the fault lies between {error} and {name}."),
    # The other steps
    "no_shift": later("low is not subtracted from x."),
    "not_span": later("It divides by high, not by the distance from low to high."),
    "no_division": later("The division is missing."),
    "brackets": later("Brackets are missing: a division comes before + and −."),
    "own_range": later(
        "It measures x's own range. New rows must be scaled by the low and high given."
    ),
    "exp_sign": later("The sign inside exp is flipped."),
    "denominator_sign": later("The sign in the denominator is flipped."),
    "other_function": later("This is {activation}, another activation."),
    "by_column": later("It sums down the columns. Each row must sum to 1: that is axis 1."),
    "whole_matrix": later("It sums the whole matrix. Each row must sum to 1 by itself."),
    "no_exp": later("The scores never go through exp."),
    "overflow": later(
        "It fails on scores near 1000 or −1000, where exp gives infinity or 0. Subtract each "
        "row's own largest score first."
    ),
    "no_bias": later("The bias is missing from {name}."),
    "not_activated": later("{name} has not been through its layer's function."),
    "output_sigmoid": later("The output layer uses the sigmoid, where it needs softmax."),
    "every_entry": later("It averages over the classes too. Sum each row, then average the rows."),
    "log_base": later("It takes the logarithm to base {base}. The natural one is np.log."),
    "no_log": later("The logarithm is missing."),
    "every_class": later("It counts every class. Only the true one counts, which Y picks out."),
    "binary": later("It adds a term for the wrong classes. With softmax only the true one counts."),
    "uphill": later("It steps along the gradient, which points uphill."),
    "no_rate": later("The step is not multiplied by lr."),
    "typed_rate": later("The step is multiplied by {rate:.4g}, where lr is {lr:.4g}."),
    "step_only": later("It returns the step alone, not the parameters after the step."),
    "not_updated": later("{name} is not updated."),
    "not_from_rng": later("The numbers must be drawn from rng, so that the seed decides them."),
    "one_sided": later("The weights all have one sign. Draw them from both sides of 0."),
    "not_uniform": later("The weights are not spread evenly between two limits."),
    "no_root": later("The limit lacks its square root."),
    "limit": later(
        "For {n_in} inputs and {n_out} outputs the weights reach ±{given:.4f}, and should reach "
        "±{truth:.4f}."
    ),
    "on_network": later("This was on a {sizes} network."),
    # A number worked by hand
    "no_number": later("Type your number in place of the dots."),
    "type_number": later("Type one number, without quotes and with a point for its decimals."),
    "copied": later("That is the computer's own value. Work it from the printed numbers."),
    "hand_sign": later("Check the signs."),
    "hand_close": later("It is close. Keep four decimals at every step."),
    "hand_off": later("Work it again from the numbers printed above, which follow from your seed."),
    # helpers.py
    "differs": later("{where} does not give what the notebook works out."),
    "misnamed": later(
        "{where} is not what its name says. To try something else, add it under a new name."
    ),
    "slope": later("The slope in {where} is not the derivative of its function."),
    "loss_error": later("The output error in {where} is not the derivative of its loss."),
    "result": later("{where} does not return what it should."),
    "fails": later("{where} fails on a small example."),
    "gradients": later("The gradients of {where} are wrong for {settings}."),
    "spread": later(
        "The weights of {where} are not spread as its name says. For the shape {shape} their mean "
        "is {mean:.3g} and their standard deviation {given:.3g}, where a {kind} draw with 0 and "
        "{truth:.3g} is expected."
    ),
    "unseeded": later("{where} must take its random numbers from the seed, and only from it."),
    "rows_lost": later("{where} must use each row once an epoch, but gave {count} for {rows}."),
    "rows_repeated": later("{where} uses some rows twice in an epoch, and others never."),
    "unpaired": later("{where} parts the rows of X from their own rows of Y."),
    "batch_sizes": later("{where} cuts batches of {given} rows, where {truth} are expected."),
    "same_order": later("{where} must deal the rows in a new order each epoch."),
    "epochs": later("{where} must yield once an epoch, but did so {count} times in {epochs}."),
    "steps": later(
        "With {settings}, {where} does not step as scikit-learn's optimizer does. If a setting "
        "of your own is the cause, make its default switch it off."
    ),
    "not_downhill": later(
        "{where} does not step downhill: a loss of {before:.4g} became {after:.4g}."
    ),
    "not_passed_on": later("{where} does not pass on all the settings that it is given."),
}
