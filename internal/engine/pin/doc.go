// Package pin finds the inputs that pin a unit's borders, and those that make it panic. It is
// the engine that the commands share. What depends on the kind of unit is in package unit.
//
// A [Job] is the work on one [Target], in four parts:
//
//   - The [Executor] runs inputs. The compiled code gives the outcome, the interpreter must agree,
//     and no side effect may happen.
//   - The [Explorer] walks the paths symbolically, and holds what that proves.
//   - The [Chooser] picks rows. What an input is good for is a set of requirements, each with a
//     rank. A pool keeps the best input for each, from the explorer and then from the fuzzer. It
//     screens them all cheaply, and has only the leaders judged in full. The chooser takes
//     the fewest [Row]s that meet them all, and shrinks each as it is taken.
//   - The [FaultJudge] excuses the panics that no caller would cause, and confirms the rest.
package pin
