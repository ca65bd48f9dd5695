/**
 * Our own learners, which have no twin in Weka. Each takes classes and numbers.
 *
 * <p>A model depends only on the values of its rows, their order and the seed. So Weka's Bagging,
 * which copies the rows, trains the same members as our bag, which numbers them.
 */
package gudel.learn;
