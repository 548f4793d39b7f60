// Package impact works out what a change to a module can reach, and takes it apart.
//
// [NewPlan] goes by names alone, and reads only the changed packages and those that import a
// changed name, so that the rest of a large module is never compiled.
//
// What is left is read into a graph for each version. A vertex is a declaration with a
// fingerprint of its tokens, so that comments, layout and moves between files reach nothing. An
// edge is a use. A graph knows nothing of the other version, and goes by names where it has no
// types. A [Change] pairs the vertices of the two by [Key], marks those that differ, and follows
// the edges of both back from them.
//
// Every command works from that one Change. Diff has it from [Plan.Analyse]. The others have a
// [Selection] of it from [Since], which adds the changed lines.
//
// What is no declaration has a [BuildChange]: a module, a line of go.mod, or a file that this
// build leaves out. Some of what a proof of equal outcomes cannot see is judged here too:
// [Change.Exposed] compares the types that a function hands out, [Change.Bounds] names the
// builds for which a proof holds, and [Change.Doubt] says where none does.
//
// A [Hunk] is a run of changed lines within one declaration. [Change.Isolate] makes the
// version that has that hunk and no other.
package impact
