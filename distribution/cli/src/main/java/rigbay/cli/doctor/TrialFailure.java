package rigbay.cli.doctor;

/** Why a child did not get through. */
record TrialFailure(TrialStep step, Kind kind, String detail) {
  enum Kind {
    /** The driver refused a plain context, or a kernel. */
    REFUSED,
    WRONG,
    CRASHED,
    HUNG,
    /**
     * Anything that says nothing of the device, such as a missing file or a signal from outside.
     */
    OTHER
  }

  /** Returns whether a sound device could not have failed in this way. */
  boolean accusesDriver() {
    return kind != Kind.OTHER && step != TrialStep.STARTING;
  }

  boolean isLike(TrialFailure other) {
    return step == other.step && kind == other.kind;
  }

  @Override
  public String toString() {
    return "while " + step + ": " + detail;
  }
}
