/**
 * Faster equivalents of Weka's J48, RandomTree and NaiveBayes, with the same answers bit for bit.
 *
 * <p>That promise shapes the code. Floating-point sums depend on their order, so wherever values
 * are not whole numbers they are added in the order in which Weka adds them, and every comparison
 * uses Weka's own tolerance. Change no expression here without running scripts/check_fast.py.
 */
package gudel.fast;
