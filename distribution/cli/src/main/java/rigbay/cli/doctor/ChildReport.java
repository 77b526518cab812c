package rigbay.cli.doctor;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rigbay.api.Device;
import rigbay.api.Endpoint;
import rigbay.api.OpenCl;
import rigbay.api.Quirk;

/**
 * What a child has told of its work so far. It tells each thing at once, as a line on standard
 * output, because it may not live to finish.
 */
final class ChildReport {
  /** Sets the child's lines apart from whatever a driver prints. */
  private static final String MARK = "rigbay-doctor ";

  private TrialStep step = TrialStep.STARTING;
  private Optional<String> factory = Optional.empty();
  private String platform = "";
  private final Set<Quirk> quirks = new LinkedHashSet<>();
  private boolean sound;
  private Optional<GlPlace> openGl = Optional.empty();
  private Optional<SharingResult> sharing = Optional.empty();
  private Optional<TrialFailure> failure = Optional.empty();

  static void tell(TrialStep step) {
    tell("step", step.name());
  }

  static void tellFactory(String factory) {
    tell("factory", factory);
  }

  static void tellPlatform(String name) {
    tell("platform", name);
  }

  static void tell(Quirk quirk) {
    tell("quirk", quirk.id(), quirk.matches(), quirk.symptom(), quirk.source(), quirk.workaround());
  }

  /** Tells that OpenCL works. Whatever follows concerns OpenGL. */
  static void tellSound() {
    tell("sound");
  }

  static void tell(GlPlace place) {
    tell("opengl", place.renderer(), place.whyNotOnCard());
  }

  static void tell(SharingResult sharing) {
    tell("sharing", sharing.outcome().name(), sharing.why());
  }

  static void tell(TrialFailure.Kind kind, String detail) {
    tell("failure", kind.name(), detail);
  }

  private static void tell(String... event) {
    System.out.print("\n" + MARK + JsonWriter.string(List.of(event)) + "\n");
    System.out.flush();
  }

  /** Takes in a line of the child's output, and returns whether it was an event. */
  boolean read(String line) {
    JsonArray event;
    try {
      event = JsonParser.array().from(line.startsWith(MARK) ? line.substring(MARK.length()) : "");
    } catch (JsonParserException e) {
      return false;
    }
    String first = event.size() > 1 ? event.getString(1) : "";
    String second = event.size() > 2 ? event.getString(2) : "";
    switch (event.getString(0)) {
      case "step" -> step = TrialStep.valueOf(first);
      case "factory" -> factory = Optional.of(first);
      case "platform" -> platform = first;
      case "quirk" ->
          quirks.add(
              new Quirk(first, second, event.getString(3), event.getString(4), event.getString(5)));
      case "sound" -> sound = true;
      case "opengl" -> openGl = Optional.of(new GlPlace(first, second));
      case "sharing" ->
          sharing = Optional.of(new SharingResult(SharingResult.Outcome.valueOf(first), second));
      default -> fail(TrialFailure.Kind.valueOf(first), second);
    }
    return true;
  }

  /** Notes that the present step failed. */
  void fail(TrialFailure.Kind kind, String detail) {
    failure = Optional.of(new TrialFailure(step, kind, detail));
  }

  /** Returns whether there is nothing more to hear. */
  boolean isOver() {
    return failure.isPresent() || sharing.isPresent();
  }

  TrialStep step() {
    return step;
  }

  Optional<String> factory() {
    return factory;
  }

  /** Returns the driver that it used, or if it ended too soon to tell, each that it may have. */
  List<String> drivers(Device device) {
    List<Endpoint> all =
        device.endpoints().stream().filter(each -> each.api().equals(OpenCl.API.name())).toList();
    List<Endpoint> named = all.stream().filter(each -> each.platform().equals(platform)).toList();
    return (named.isEmpty() ? all : named).stream().map(Endpoint::driver).distinct().toList();
  }

  List<Quirk> quirks() {
    return List.copyOf(quirks);
  }

  /** Returns the failure, unless it came after OpenCL had been found to work. */
  Optional<TrialFailure> openClFailure() {
    return sound ? Optional.empty() : failure;
  }

  Optional<GlPlace> openGl() {
    return openGl;
  }

  SharingResult sharing() {
    if (failure.isEmpty() || !sound) {
      return sharing.orElse(
          new SharingResult(SharingResult.Outcome.UNTRIED, "OpenCL does not work"));
    }
    boolean shown = step == TrialStep.SHARING && failure.get().accusesDriver();
    return new SharingResult(
        shown ? SharingResult.Outcome.FAILS : SharingResult.Outcome.UNTRIED,
        failure.get().toString());
  }
}
