! grep TODO ./*.txt
