package rigbay.core.model;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import rigbay.api.Endpoint;
import rigbay.api.PluginId;
import rigbay.api.Problem;
import rigbay.api.Problem.Kind;

/**
 * What one discovery found.
 *
 * @param devices with no tags yet; no two are the same
 * @param time that of the oldest answer in it
 * @param sources those that answered
 */
public record Hardware(
    List<LeasableDevice> devices, List<Problem> problems, Instant time, List<Source> sources) {
  public static final Hardware NONE = new Hardware(List.of(), List.of(), Instant.EPOCH);

  /**
   * One source's answer.
   *
   * @param apis those of the endpoints in it
   * @param failures its problems behind which there may be more devices
   */
  public record Source(PluginId plugin, Set<String> apis, List<String> failures) {}

  public Hardware(List<LeasableDevice> devices, List<Problem> problems, Instant time) {
    this(devices, problems, time, List.of());
  }

  public Hardware from(List<Source> answered) {
    return new Hardware(devices, problems, time, List.copyOf(answered));
  }

  /** Returns this, with what kept a later discovery from asking the drivers. */
  public Hardware disturbedAs(Hardware later) {
    Stream<Problem> disturbances =
        later.problems.stream().filter(problem -> problem.kind() == Kind.DISTURBED_DISCOVERY);
    return new Hardware(
        devices, Stream.concat(problems.stream(), disturbances).toList(), time, sources);
  }

  /** Returns the problems behind which there may be more devices. */
  public List<String> failures() {
    return failures(problems);
  }

  public static List<String> failures(List<Problem> problems) {
    return Problem.messages(
        problems, Kind.BROKEN_DRIVER, Kind.FAILED_DISCOVERY, Kind.DISTURBED_DISCOVERY);
  }

  /** Returns whether a driver could not be asked, through no fault of its own. */
  public boolean isDisturbed() {
    return !Problem.messages(problems, Kind.DISTURBED_DISCOVERY).isEmpty();
  }

  /** Returns every endpoint of an API. */
  public List<Endpoint> endpoints(String api) {
    return devices.stream()
        .flatMap(each -> each.device().endpoints().stream())
        .filter(endpoint -> endpoint.api().equals(api))
        .toList();
  }
}
