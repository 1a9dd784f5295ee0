fn main() -> std::process::ExitCode {
    greenflag::commands::main()
}
