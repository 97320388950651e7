from chiffres.commands.cli import main

main(prog_name="chiffres")
