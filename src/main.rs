fn main() -> std::process::ExitCode {
    greenflag::main()
}
