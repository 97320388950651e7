from chiffres.in_kernel.serve import main

main()
