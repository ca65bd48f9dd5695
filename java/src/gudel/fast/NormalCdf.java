package gudel.fast;

/**
 * The normal distribution function, by the rational approximations of Moshier's Cephes library.
 * Weka uses the same ones, but allocates their coefficients anew on every call.
 */
final class NormalCdf {

  private static final double ROOT_HALF = 0.7071067811865476;
  // Beyond this, the upper tail is less than half the gap below 1.
  private static final double ROUNDS_TO_ONE = 6;
  private static final double LEAST_EXPONENT = -709.782712893384;

  // Numerator and denominator, highest power first: erf below 1, erfc below 8, and erfc beyond.
  private static final double[] CENTRE_OVER = {
    9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051, 55592.30130103949
  };
  private static final double[] CENTRE_UNDER = {
    1, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095,
    49267.39426086359
  };
  private static final double[] NEAR_OVER = {
    2.461969814735305E-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814,
    196.5208329560771, 526.4451949954773, 934.5285271719576, 1027.5518868951572, 557.5353353693994
  };
  private static final double[] NEAR_UNDER = {
    1, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055,
    1823.9091668790973, 2246.3376081871097, 1656.6630919416134, 557.5353408177277
  };
  private static final double[] FAR_OVER = {
    0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536,
    7.4097426995044895, 2.9788666537210022
  };
  private static final double[] FAR_UNDER = {
    1, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659,
    9.608968090632859, 3.369076451000815
  };

  private NormalCdf() {}

  static double at(double z) {
    double x = z * ROOT_HALF;
    if (x > ROUNDS_TO_ONE) {
      return 1;
    }
    double size = Math.abs(x);
    if (size < ROOT_HALF) {
      return 0.5 + 0.5 * erf(x);
    }
    double tail = 0.5 * (size < 1 ? 1 - erf(size) : erfc(size));
    return x > 0 ? 1 - tail : tail;
  }

  private static double erf(double x) {
    return x * polynomial(CENTRE_OVER, x * x) / polynomial(CENTRE_UNDER, x * x);
  }

  private static double erfc(double x) {
    double exponent = -x * x;
    if (exponent < LEAST_EXPONENT) {
      return 0;
    }
    if (x < 8) {
      return Math.exp(exponent) * polynomial(NEAR_OVER, x) / polynomial(NEAR_UNDER, x);
    }
    return Math.exp(exponent) * polynomial(FAR_OVER, x) / polynomial(FAR_UNDER, x);
  }

  private static double polynomial(double[] coefficients, double x) {
    double value = coefficients[0];
    for (int i = 1; i < coefficients.length; i++) {
      value = value * x + coefficients[i];
    }
    return value;
  }
}
