package gudel.fast;

/**
 * The normal distribution function, by the rational approximations of Moshier's Cephes library.
 * Weka uses the same ones, but allocates their coefficients anew on every call. The polynomials are
 * written out, since loops over arrays of coefficients are much slower.
 */
final class NormalCdf {

  private static final double ROOT_HALF = 0.7071067811865476;
  // Beyond this, the upper tail is less than half the gap below 1.
  private static final double ROUNDS_TO_ONE = 6;
  private static final double LEAST_EXPONENT = -709.782712893384;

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
    double square = x * x;
    double over = 9.604973739870516 * square + 90.02601972038427;
    over = over * square + 2232.005345946843;
    over = over * square + 7003.325141128051;
    over = over * square + 55592.30130103949;
    double under = square + 33.56171416475031;
    under = under * square + 521.3579497801527;
    under = under * square + 4594.323829709801;
    under = under * square + 22629.000061389095;
    under = under * square + 49267.39426086359;
    return x * over / under;
  }

  private static double erfc(double x) {
    if (-x * x < LEAST_EXPONENT) {
      return 0;
    }
    return x < 8 ? nearErfc(x) : farErfc(x);
  }

  private static double nearErfc(double x) {
    double over = 2.461969814735305E-10 * x + 0.5641895648310689;
    over = over * x + 7.463210564422699;
    over = over * x + 48.63719709856814;
    over = over * x + 196.5208329560771;
    over = over * x + 526.4451949954773;
    over = over * x + 934.5285271719576;
    over = over * x + 1027.5518868951572;
    over = over * x + 557.5353353693994;
    double under = x + 13.228195115474499;
    under = under * x + 86.70721408859897;
    under = under * x + 354.9377788878199;
    under = under * x + 975.7085017432055;
    under = under * x + 1823.9091668790973;
    under = under * x + 2246.3376081871097;
    under = under * x + 1656.6630919416134;
    under = under * x + 557.5353408177277;
    return Math.exp(-x * x) * over / under;
  }

  private static double farErfc(double x) {
    double over = 0.5641895835477551 * x + 1.275366707599781;
    over = over * x + 5.019050422511805;
    over = over * x + 6.160210979930536;
    over = over * x + 7.4097426995044895;
    over = over * x + 2.9788666537210022;
    double under = x + 2.2605286322011726;
    under = under * x + 9.396035249380015;
    under = under * x + 12.048953980809666;
    under = under * x + 17.08144507475659;
    under = under * x + 9.608968090632859;
    under = under * x + 3.369076451000815;
    return Math.exp(-x * x) * over / under;
  }
}
